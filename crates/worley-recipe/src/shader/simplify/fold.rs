//! Works out what constants decide: expressions, branches and short loops.

use std::mem::take;

use crate::form::Operator::{Add, And, Divide, Multiply, Negate, Not, Or, Select, Subtract};
use crate::form::{
    Action, Block, Expr, Kind, Module, Role, Scalar, Statement, each_statement, rewrite, splice,
};

pub(super) fn fold(module: &mut Module, function: usize, body: &mut Block) -> bool {
    // The author's arithmetic stays as it is written.
    let computes = module.functions[function].role != Role::Authored;
    let mut changed = false;
    rewrite(body, &mut |expr| {
        while let Some(simpler) = simpler(module, expr, computes) {
            (*expr, changed) = (simpler, true);
        }
    });
    changed | fold_statements(body)
}

fn simpler(module: &Module, expr: &Expr, computes: bool) -> Option<Expr> {
    let is_arithmetic = matches!(expr.kind, Kind::Operator(_));
    if let Some(constant) = expr.evaluate().filter(|_| computes || !is_arithmetic) {
        return Some(constant);
    }
    match (&expr.kind, &expr.arguments[..]) {
        (Kind::Operator(_), _) => identity(expr).filter(|same| same.ty == expr.ty),
        (&Kind::Call(function), arguments) if computes => {
            builtin(module.functions[function].source, arguments)
        }
        (Kind::Swizzle(components), [vector]) if computes => swizzle(vector, components),
        // Between signed and unsigned, there and back changes no bit.
        (Kind::Construct, [Expr { kind: Kind::Construct, arguments, .. }])
            if let [inner] = &arguments[..]
                && inner.ty == expr.ty
                && !(inner.is_float() || expr.arguments[0].is_float()) =>
        {
            Some(inner.clone())
        }
        _ => None,
    }
}

fn identity(expr: &Expr) -> Option<Expr> {
    let (Kind::Operator(operator), given) = (&expr.kind, &expr.arguments) else { return None };
    let numbers = [0, 1].map(|at| given.get(at).and_then(Expr::number));
    let kept = match (operator, numbers) {
        (Select, [Some(0.0), _]) => &given[2],
        (Select, [Some(_), _]) => &given[1],
        (Add | Or, [Some(0.0), _]) | (Multiply | And, [Some(1.0), _]) => &given[1],
        (Add | Subtract | Or, [_, Some(0.0)]) => &given[0],
        (Multiply | Divide | And, [_, Some(1.0)]) => &given[0],
        (And, [Some(0.0), _]) | (Or, [Some(1.0), _]) => &given[0],
        (And, [_, Some(0.0)]) | (Or, [_, Some(1.0)]) => &given[1],
        (Negate, _) if given[0].is(Negate) => &given[0].arguments[0],
        (Add, [None, Some(number)]) if number < 0.0 => {
            let size = Expr::operator(Negate, [given[1].clone()]).evaluate()?;
            return Some(Expr::operator(Subtract, [given[0].clone(), size]));
        }
        _ => return None,
    };
    Some(kept.clone())
}

/// The few built-in functions that the search calls with constants.
fn builtin(name: &str, arguments: &[Expr]) -> Option<Expr> {
    let numbers: Option<Vec<f64>> = arguments.iter().map(Expr::number).collect();
    match (name, &numbers?[..]) {
        ("min", [a, b]) => Some(arguments[usize::from(b < a)].clone()),
        ("max", [a, b]) => Some(arguments[usize::from(b > a)].clone()),
        _ => None,
    }
}

fn swizzle(vector: &Expr, components: &[usize]) -> Option<Expr> {
    match (&vector.kind, components) {
        (Kind::Swizzle(inner), _) => {
            Some(vector.arguments[0].clone().swizzle(components.iter().map(|&at| inner[at])))
        }
        (Kind::Construct, &[at]) if vector.arguments.len() == vector.ty.width() => {
            Some(vector.arguments[at].clone())
        }
        _ => None,
    }
}

fn fold_statements(block: &mut Block) -> bool {
    let mut changed = false;
    for mut statement in take(block) {
        for inner in statement.parts_mut().1 {
            changed |= fold_statements(inner);
        }
        match replacement(&mut statement) {
            Some(statements) => {
                splice(block, statements, statement.comments);
                changed = true;
            }
            None => block.push(statement),
        }
    }
    changed
}

fn replacement(statement: &mut Statement) -> Option<Block> {
    match &mut statement.action {
        Action::Assign([place, value]) if place == value => Some(Block::new()),
        Action::If(condition, branches) if let Some(known) = condition.number() => {
            Some(take(&mut branches[usize::from(known == 0.0)]))
        }
        Action::If(condition, [then, otherwise]) if then.is_empty() && !otherwise.is_empty() => {
            let opposite = Expr::operator(Not, [condition.clone()]);
            Some(vec![Action::If(opposite, [take(otherwise), Block::new()]).into()])
        }
        Action::For { counter, bounds: [first, last], inclusive, body } => {
            debug_assert_eq!(first.ty.scalar(), Some(Scalar::Int));
            let turns = last.number()? - first.number()? + f64::from(u8::from(*inclusive));
            let mut breaks = false;
            each_statement(body, &mut |inner| breaks |= matches!(inner.action, Action::Break));
            match turns {
                ..=0.0 => Some(Block::new()),
                1.0 if !breaks => {
                    let start = Action::Let(*counter, Some(first.clone())).into();
                    Some([vec![start], take(body)].concat())
                }
                _ => None,
            }
        }
        _ => None,
    }
}
