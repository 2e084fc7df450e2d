//! Writes a [`Role::Inline`] function out in its caller, if it is one expression or is called once.

use std::collections::HashMap;
use std::mem::take;

use super::change_bodies;
use crate::form::Operator::{And, Or, Select};
use crate::form::{
    Action, Block, Expr, Function, Kind, Module, Origin, Role, each_expr, each_statement, rewrite,
    splice,
};

pub(super) fn inline(module: &mut Module, functions: &[usize]) -> bool {
    let mut calls = vec![0; module.functions.len()];
    for &function in functions {
        each_expr(&module.functions[function].body, &mut |expr| {
            if let Kind::Call(callee) = expr.kind {
                calls[callee] += 1;
            }
        });
    }
    let is_ready = |&index: &usize| {
        let Function { role, body, .. } = &module.functions[index];
        let mut returns = 0;
        each_statement(body, &mut |it| {
            returns += u32::from(matches!(it.action, Action::Return(_)))
        });
        *role == Role::Inline && returns == 1 && (body.len() == 1 || calls[index] == 1)
    };
    let ready = functions.iter().copied().filter(is_ready);
    let callees: HashMap<_, _> = ready.map(|it| (it, module.functions[it].clone())).collect();
    change_bodies(module, functions, |module, function, body| {
        // The recipe's function gains no lines.
        let hoists = module.functions[function].role != Role::Authored;
        let mut inliner = Inliner { module, callees: &callees, hoists, changed: false };
        inliner.block(body);
        inliner.changed
    })
}

struct Inliner<'a> {
    module: &'a mut Module,
    callees: &'a HashMap<usize, Function>,
    /// Whether statements may be added ahead of the one that has the call.
    hoists: bool,
    changed: bool,
}

impl Inliner<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut statement in take(block) {
            let mut before = Block::new();
            let is_loop = matches!(statement.action, Action::While(..) | Action::For { .. });
            let replaced = match &statement.action {
                Action::Assign([Expr { kind: Kind::Local(variable), .. }, _]) => Some(*variable),
                _ => None,
            };
            let (exprs, blocks) = statement.parts_mut();
            for expr in exprs {
                self.expr(expr, (self.hoists && !is_loop).then_some(&mut before), replaced);
            }
            blocks.iter_mut().for_each(|inner| self.block(inner));
            let comments = take(&mut statement.comments);
            before.push(statement);
            splice(block, before, comments);
        }
    }

    /// `replaced` is a variable that the expression's value is about to replace.
    fn expr(&mut self, expr: &mut Expr, mut before: Option<&mut Block>, replaced: Option<usize>) {
        // What is computed only on a condition must not be moved ahead of it.
        let is_lazy = [Select, And, Or].into_iter().any(|operator| expr.is(operator));
        for (at, argument) in expr.arguments.iter_mut().enumerate() {
            self.expr(argument, before.as_deref_mut().filter(|_| at == 0 || !is_lazy), None);
        }
        let Kind::Call(function) = expr.kind else { return };
        let Some(callee) = self.callees.get(&function) else { return };
        let uses = |parameter: usize| callee.body[0].parts().0[0].mentions(parameter);
        let is_direct = callee.body.len() == 1
            && (callee.parameters.iter().zip(&expr.arguments))
                .all(|(&parameter, argument)| argument.is_simple() || uses(parameter) <= 1);
        if is_direct || before.is_some() {
            let mut statements = self.copy(callee, take(&mut expr.arguments), is_direct, replaced);
            let Some(Action::Return(result)) = statements.pop().map(|last| last.action) else {
                unreachable!("its one return is its last statement")
            };
            if let Some(before) = before {
                before.append(&mut statements);
            }
            (*expr, self.changed) = (result, true);
        }
    }

    /// The callee's body with variables of its own, after statements that set its parameters.
    fn copy(
        &mut self,
        callee: &Function,
        arguments: Vec<Expr>,
        is_direct: bool,
        mut replaced: Option<usize>,
    ) -> Block {
        let (mut setup, mut meanings) = (Block::new(), HashMap::new());
        for (&parameter, argument) in callee.parameters.iter().zip(arguments) {
            // In `found = search(found)`, the callee may as well change the caller's variable.
            if is_direct || replaced.take_if(|it| argument.kind == Kind::Local(*it)).is_some() {
                meanings.insert(parameter, argument);
            } else {
                let own = self.fresh(parameter, Some(Origin::Temporary));
                meanings.insert(parameter, self.module.local(own));
                setup.push(Action::Let(own, Some(argument)).into());
            }
        }
        let mut body = callee.body.clone();
        self.redeclare(&mut body, &mut meanings);
        rewrite(&mut body, &mut |expr| {
            if let Kind::Local(variable) = expr.kind {
                expr.clone_from(&meanings[&variable]);
            }
        });
        let mut statements = [setup, body].concat();
        if callee.body.len() > 1 && !callee.about.is_empty() {
            let comments = &mut statements[0].comments;
            comments.above.splice(0..0, callee.about.iter().cloned());
            comments.starts_paragraph = true;
        }
        statements
    }

    fn fresh(&mut self, like: usize, origin: Option<Origin>) -> usize {
        let old = &self.module.variables[like];
        let (name, ty, origin) = (old.name.clone(), old.ty, origin.unwrap_or(old.origin));
        self.module.variable(&name, ty, origin)
    }

    fn redeclare(&mut self, block: &mut Block, meanings: &mut HashMap<usize, Expr>) {
        for statement in block {
            if let Action::Let(variable, _) | Action::For { counter: variable, .. } =
                &mut statement.action
            {
                let own = self.fresh(*variable, None);
                meanings.insert(std::mem::replace(variable, own), self.module.local(own));
            }
            statement.parts_mut().1.iter_mut().for_each(|inner| self.redeclare(inner, meanings));
        }
    }
}
