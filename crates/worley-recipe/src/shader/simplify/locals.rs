//! Does away with the variables that folding and inlining leave without a purpose.

use crate::form::{
    Action, Block, Expr, Kind, Module, Origin, Role, Statement, Ty, each_expr, each_statement,
    rewrite, splice,
};

pub(super) fn tidy(module: &mut Module, function: usize, body: &mut Block) -> bool {
    if module.functions[function].role == Role::Authored {
        return super::temporaries::forward(module, body);
    }
    let parameters = module.functions[function].parameters.clone();
    tidy_block(module, body, &parameters) | drop_last_stores(body)
}

/// `own` has the variables, besides those that it declares, that do not outlive the block.
fn tidy_block(module: &mut Module, block: &mut Block, own: &[usize]) -> bool {
    let (mut changed, mut at) = (false, 0);
    while at < block.len() {
        for inner in block[at].parts_mut().1 {
            changed |= tidy_block(module, inner, &[]);
        }
        let (before, [statement, rest @ ..]) = block.split_at_mut(at) else { break };
        let is_own = |it| own.contains(&it) || before.iter().any(|s| s.declared() == Some(it));
        let replacement = match statement.action {
            Action::Let(variable, _) if sink(variable, rest) => Some(Block::new()),
            Action::Let(variable, None) => split(module, variable, rest),
            Action::Let(variable, Some(ref value)) => {
                (take_over(module, variable, value, rest, is_own)
                    || forward(module, variable, value, rest))
                .then(Block::new)
            }
            _ => None,
        };
        match replacement {
            Some(mut statements) => {
                // The lines above it may describe those that follow.
                let mut comments = block.remove(at).comments;
                comments.beside.clear();
                statements.append(&mut block.split_off(at));
                splice(block, statements, comments);
                changed = true;
            }
            None => at += 1,
        }
    }
    changed
}

fn mentions(statements: &[Statement], variable: usize) -> usize {
    let mut count = 0;
    each_expr(statements, &mut |expr| count += usize::from(expr.kind == Kind::Local(variable)));
    count
}

fn is_in(statement: &Statement, variable: usize) -> bool {
    mentions(std::slice::from_ref(statement), variable) > 0
}

fn assigns(statements: &[Statement], is_meant: impl Fn(usize) -> bool) -> bool {
    let mut found = false;
    each_statement(statements, &mut |it| found |= it.assigned().is_some_and(&is_meant));
    found
}

fn replace(statements: &mut [Statement], variable: usize, value: &Expr) {
    rewrite(statements, &mut |expr| {
        if expr.kind == Kind::Local(variable) {
            value.clone_into(expr);
        }
    });
}

/// Declares a variable where it is set, if that comes before any other mention.
fn sink(variable: usize, rest: &mut [Statement]) -> bool {
    let Some(first) = rest.iter_mut().find(|it| is_in(it, variable)) else { return false };
    match &first.action {
        Action::Assign([place, value])
            if place.kind == Kind::Local(variable) && value.mentions(variable) == 0 =>
        {
            first.action = Action::Let(variable, Some(value.clone()));
            true
        }
        _ => false,
    }
}

/// Declarations of a variable for each member, if the struct is never used whole.
fn split(module: &mut Module, variable: usize, rest: &mut [Statement]) -> Option<Block> {
    let Ty::Struct(of) = module.variables[variable].ty else { return None };
    let member = |expr: &Expr| match expr.kind {
        Kind::Member(member) if expr.arguments[0].kind == Kind::Local(variable) => Some(member),
        _ => None,
    };
    let mut in_parts = 0;
    each_expr(rest, &mut |expr| in_parts += usize::from(member(expr).is_some()));
    if in_parts < mentions(rest, variable) {
        return None;
    }
    let members = module.structs[of].members.iter().map(|it| (it.name.clone(), it.ty));
    let members: Vec<(String, Ty)> = members.collect();
    let parts: Vec<usize> =
        members.iter().map(|(name, ty)| module.variable(name, *ty, Origin::Temporary)).collect();
    rewrite(rest, &mut |expr| {
        if let Some(member) = member(expr) {
            *expr = module.local(parts[member]);
        }
    });
    Some(parts.into_iter().map(|part| Action::Let(part, None).into()).collect())
}

/// Lets a copy be the original, if that is of no further use.
fn take_over(
    module: &mut Module,
    copy: usize,
    value: &Expr,
    rest: &mut [Statement],
    is_own: impl Fn(usize) -> bool,
) -> bool {
    let Kind::Local(original) = value.kind else { return false };
    if !is_own(original) || mentions(rest, original) > 0 {
        return false;
    }
    if module.variables[copy].origin == Origin::Named
        && !module.functions.iter().any(|function| function.parameters.contains(&original))
    {
        module.variables[original].name = module.variables[copy].name.clone();
        module.variables[original].origin = Origin::Named;
    }
    replace(rest, copy, value);
    true
}

/// Puts a value where its variable is read, unless the name helps or the value would cost more.
fn forward(module: &Module, variable: usize, value: &Expr, rest: &mut [Statement]) -> bool {
    let Some(last) = rest.iter().rposition(|it| is_in(it, variable)) else { return false };
    let (exprs, blocks) = rest[last].parts();
    let is_once = mentions(rest, variable) == 1;
    let is_temporary = module.variables[variable].origin == Origin::Temporary;
    let is_worthwhile = match (&value.kind, &rest[last].action) {
        (Kind::Constant(_) | Kind::Local(_), _) => true,
        _ if value.is_simple() => is_once || is_temporary,
        (_, Action::Return(result)) if result.kind == Kind::Local(variable) => is_once,
        (_, Action::While(..) | Action::For { .. }) => false,
        _ => is_once && is_temporary && exprs.iter().any(|expr| expr.mentions(variable) > 0),
    };
    let is_read = |other: usize| value.mentions(other) > 0;
    if !is_worthwhile
        || assigns(rest, |other| other == variable)
        || assigns(&rest[..last], is_read)
        || blocks.iter().any(|inner| assigns(inner, is_read))
    {
        return false;
    }
    replace(rest, variable, value);
    true
}

/// Drops the assignments, outside any loop, that nothing comes after to read.
fn drop_last_stores(body: &mut Block) -> bool {
    let before = body.len();
    for at in (0..before).rev() {
        if body[at].assigned().is_some_and(|variable| mentions(&body[at + 1..], variable) == 0) {
            body.remove(at);
        }
    }
    body.len() < before
}
