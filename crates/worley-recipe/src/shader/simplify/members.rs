//! Replaces a struct's member by its value, if it is only ever given one constant.

use std::collections::HashMap;

use super::change_bodies;
use crate::form::{Access, Action, Block, Expr, Kind, Module, Role, Ty, each_statement};

/// A struct, and one of its members.
pub(super) type MemberId = (usize, usize);

pub(super) fn member_id(expr: &Expr) -> Option<MemberId> {
    match (&expr.kind, expr.arguments.first()?.ty) {
        (&Kind::Member(member), Ty::Struct(of)) => Some((of, member)),
        _ => None,
    }
}

pub(super) fn replace_constants(module: &mut Module, functions: &[usize]) -> bool {
    // No value means that the member varies.
    let mut values: HashMap<MemberId, Option<Expr>> = HashMap::new();
    for &function in functions {
        each_statement(&module.functions[function].body, &mut |statement| {
            let Action::Assign([place, value]) = &statement.action else { return };
            if let Some(id) = member_id(place) {
                let known = values.entry(id).or_insert_with(|| Some(value.clone()));
                known.take_if(|known| known != value || value.constant().is_none());
            } else if let Some(id) = place.arguments.first().and_then(member_id) {
                values.insert(id, None);
            }
        });
    }
    values.retain(|&(of, member), _| module.structs[of].members[member].access != Access::Set);
    change_bodies(module, functions, |module, function, body| {
        // In the author's `1 / c.slot`, a constant 0 would be an error in WGSL.
        module.functions[function].role != Role::Authored && replace(body, &values)
    })
}

fn replace(block: &mut Block, values: &HashMap<MemberId, Option<Expr>>) -> bool {
    let mut changed = false;
    for statement in block {
        let places = usize::from(matches!(statement.action, Action::Assign(_)));
        let (exprs, blocks) = statement.parts_mut();
        for expr in &mut exprs[places..] {
            expr.rewrite(&mut |expr| {
                if let Some(Some(value)) = member_id(expr).and_then(|id| values.get(&id)) {
                    (*expr, changed) = (value.clone(), true);
                }
            });
        }
        blocks.iter_mut().for_each(|inner| changed |= replace(inner, values));
    }
    changed
}
