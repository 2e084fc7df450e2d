//! Drops the statements, parameters and members that no result depends on.

use std::collections::HashSet;

use super::members::{MemberId, member_id};
use super::{change_bodies, reachable};
use crate::form::{Access, Action, Block, Expr, Kind, Module, Role, Statement, rewrite};

/// What the results of some functions depend on. A member is one thing in all values of its struct.
pub(in crate::shader) struct Liveness {
    functions: Vec<usize>,
    variables: Vec<bool>,
    members: HashSet<MemberId>,
    has_grown: bool,
}

impl Liveness {
    pub fn of(module: &Module, roots: &[usize]) -> Self {
        let mut live = Self {
            functions: reachable(module, roots),
            variables: vec![false; module.variables.len()],
            members: HashSet::new(),
            has_grown: true,
        };
        for (of, structure) in module.structs.iter().enumerate() {
            let members = structure.members.iter().enumerate();
            let public = members.filter(|(_, it)| matches!(it.access, Access::Read | Access::Set));
            live.members.extend(public.map(|(member, _)| (of, member)));
        }
        let mut called = roots.to_vec();
        while std::mem::take(&mut live.has_grown) {
            let mut next = 0;
            while let Some(&function) = called.get(next) {
                live.block(module, &module.functions[function].body, &mut called);
                next += 1;
            }
        }
        live.functions.retain(|function| called.contains(function));
        live
    }

    /// Marks what the live statements read, and tells whether there are any.
    fn block(&mut self, module: &Module, block: &[Statement], called: &mut Vec<usize>) -> bool {
        let mut any = false;
        // What is read later is written earlier, so going backwards needs fewer rounds.
        for statement in block.iter().rev() {
            let (exprs, blocks) = statement.parts();
            let mut is_live = self.matters(statement);
            if is_live != Some(false) {
                for inner in blocks {
                    is_live = is_live.or(self.block(module, inner, called).then_some(true));
                }
            }
            if is_live == Some(true) {
                let places = usize::from(matches!(statement.action, Action::Assign(_)));
                exprs[places..].iter().for_each(|expr| self.read(module, expr, called));
                any = true;
            }
        }
        any
    }

    /// A branch or a loop has no answer of its own: it matters if anything inside it does.
    fn matters(&self, statement: &Statement) -> Option<bool> {
        match &statement.action {
            &Action::Let(variable, _) => Some(self.variables[variable]),
            Action::Scatter(scatter) => {
                Some(scatter.totals.iter().chain([&scatter.result]).any(|&it| self.variables[it]))
            }
            Action::Assign([place, _]) => Some(self.is_read(place)),
            Action::Break | Action::Return(_) => Some(true),
            Action::If(..) | Action::For { .. } | Action::While(..) => None,
        }
    }

    fn is_read(&self, place: &Expr) -> bool {
        match place.kind {
            Kind::Local(variable) => self.variables[variable],
            _ => {
                member_id(place).is_none_or(|id| self.members.contains(&id))
                    && self.is_read(&place.arguments[0])
            }
        }
    }

    fn read(&mut self, module: &Module, expr: &Expr, called: &mut Vec<usize>) {
        match expr.kind {
            Kind::Local(variable) => {
                self.has_grown |= !std::mem::replace(&mut self.variables[variable], true);
            }
            Kind::Call(function) if module.functions[function].role != Role::Builtin => {
                if !called.contains(&function) {
                    called.push(function);
                }
                for (at, argument) in expr.arguments.iter().enumerate() {
                    if self.takes(module, function, at) {
                        self.read(module, argument, called);
                    }
                }
                return;
            }
            _ if let Some(id) = member_id(expr) => self.has_grown |= self.members.insert(id),
            _ => {}
        }
        expr.arguments.iter().for_each(|argument| self.read(module, argument, called));
    }

    fn takes(&self, module: &Module, function: usize, parameter: usize) -> bool {
        let function = &module.functions[function];
        !matches!(function.role, Role::Inline | Role::Helper)
            || self.variables[function.parameters[parameter]]
    }

    pub fn drop_statements(&self, module: &mut Module) -> bool {
        change_bodies(module, &self.functions, |_, _, body| self.drop_from(body))
    }

    fn drop_from(&self, block: &mut Block) -> bool {
        let (mut changed, mut starts_paragraph) = (false, false);
        block.retain_mut(|statement| {
            let matters = self.matters(statement);
            let blocks = statement.parts_mut().1;
            blocks.iter_mut().for_each(|inner| changed |= self.drop_from(inner));
            let stays = matters.unwrap_or_else(|| blocks.iter().any(|inner| !inner.is_empty()));
            statement.comments.starts_paragraph |= starts_paragraph;
            starts_paragraph = !stays && statement.comments.starts_paragraph;
            changed |= !stays;
            stays
        });
        changed
    }

    pub(super) fn drop_parameters(&self, module: &mut Module) -> bool {
        change_bodies(module, &self.functions, |module, _, body| {
            rewrite(body, &mut |expr| {
                if let Kind::Call(function) = expr.kind {
                    let mut taken = (0..).map(|at| self.takes(module, function, at));
                    expr.arguments.retain(|_| taken.next() == Some(true));
                }
            });
            false
        });
        let mut changed = false;
        for &function in &self.functions {
            let all = module.functions[function].parameters.iter().enumerate();
            let taken = all.filter(|&(at, _)| self.takes(module, function, at));
            let taken: Vec<usize> = taken.map(|(_, &parameter)| parameter).collect();
            changed |= taken != module.functions[function].parameters;
            module.functions[function].parameters = taken;
        }
        changed
    }

    pub(super) fn drop_members(&self, module: &mut Module) {
        for (of, structure) in module.structs.iter_mut().enumerate() {
            for (index, member) in structure.members.iter_mut().enumerate() {
                if !self.members.contains(&(of, index)) {
                    member.access = Access::Unused;
                }
            }
        }
    }
}
