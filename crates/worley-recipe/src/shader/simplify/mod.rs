//! Cuts a module down to what its entry points need.
//!
//! The search is written for every option, and a driver would fold the unused ones away by itself.
//! These passes do it for the reader, who is handed the text. Each makes work for the others, so
//! they repeat until none finds any.

mod fold;
mod inline;
mod locals;
mod members;
mod prune;
mod temporaries;

use std::mem::take;

use crate::form::{Block, Kind, Module, Role, each_expr};
pub(super) use prune::Liveness;

pub(super) fn simplify(module: &mut Module, roots: &[usize]) {
    loop {
        let functions = reachable(module, roots);
        let mut changed = change_bodies(module, &functions, fold::fold);
        changed |= change_bodies(module, &functions, locals::tidy);
        changed |= members::replace_constants(module, &functions);
        let live = Liveness::of(module, roots);
        changed |= live.drop_statements(module) | live.drop_parameters(module);
        // Only once the dead calls are gone is it known which functions are called once.
        if !changed && !inline::inline(module, &functions) {
            return live.drop_members(module);
        }
    }
}

/// The functions that a shader must spell out for these roots, each after those that it calls.
pub(super) fn reachable(module: &Module, roots: &[usize]) -> Vec<usize> {
    fn add_callees(module: &Module, caller: usize, found: &mut Vec<usize>) {
        each_expr(&module.functions[caller].body, &mut |expr| {
            if let Kind::Call(callee) = expr.kind
                && module.functions[callee].role != Role::Builtin
                && !found.contains(&callee)
            {
                add_callees(module, callee, found);
                found.push(callee);
            }
        });
    }
    let mut found = Vec::new();
    roots.iter().for_each(|&root| add_callees(module, root, &mut found));
    // The roots come as late as they can, where a reader looks for them.
    let last: Vec<usize> = roots.iter().copied().filter(|root| !found.contains(root)).collect();
    [found, last].concat()
}

/// Runs a pass on each function's body, and tells whether it changed any.
fn change_bodies(
    module: &mut Module,
    functions: &[usize],
    mut pass: impl FnMut(&mut Module, usize, &mut Block) -> bool,
) -> bool {
    let mut changed = false;
    for &function in functions {
        let mut body = take(&mut module.functions[function].body);
        changed |= pass(module, function, &mut body);
        module.functions[function].body = body;
    }
    changed
}
