//! Types the statements of one function, and resolves what is constant in them.

use super::{Library, Static};
use crate::form::parse::{Line, Step, Term, Word};
use crate::form::{Action, Block, Expr, Kind, Operator, Origin, Statement, Ty, splice};

const AXES: [&str; 4] = ["x", "y", "z", "w"];

pub(super) struct Body<'a> {
    pub library: &'a mut Library,
    generic: Option<Ty>,
    /// The innermost comes last.
    scope: Vec<(Word, Static)>,
}

fn folded(expr: Expr) -> Expr {
    expr.evaluate().unwrap_or(expr)
}

impl<'a> Body<'a> {
    pub fn new(library: &'a mut Library, generic: Option<Ty>) -> Self {
        Self { library, generic, scope: Vec::new() }
    }

    pub fn ty(&mut self, name: &str) -> Ty {
        self.generic.filter(|_| name == "T").unwrap_or_else(|| self.library.ty(name))
    }

    pub fn bind(&mut self, name: Word, meaning: Static) {
        self.scope.push((name, meaning));
    }

    pub fn declare(&mut self, name: Word, ty: Ty, origin: Origin) -> usize {
        let variable = self.library.module.variable(name, ty, origin);
        self.bind(name, self.library.module.local(variable).into());
        variable
    }

    /// `x` alone, or `x0`, `x1` and so on for `x[count]`.
    pub fn names(&mut self, name: &str, count: Option<&Term>) -> Vec<String> {
        match count {
            Some(count) => (0..self.index(count)).map(|n| format!("{name}{n}")).collect(),
            None => vec![name.to_owned()],
        }
    }

    /// What `read` gives, after which the names that it bound are forgotten.
    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.len();
        let value = read(self);
        self.scope.truncate(outer);
        value
    }

    pub fn block(&mut self, lines: &[Line]) -> Block {
        self.scoped(|body| {
            let mut block = Block::new();
            for line in lines {
                splice(&mut block, body.step(&line.step), line.comments.clone());
                if matches!(block.last(), Some(Statement { action: Action::Return(_), .. })) {
                    break;
                }
            }
            block
        })
    }

    fn step(&mut self, step: &Step) -> Block {
        let action = match step {
            Step::Declare { is_inline, ty, name, count: None, value } => {
                let (ty, value) = (self.ty(ty), value.as_ref().map(|value| self.expr(value)));
                assert!(value.as_ref().is_none_or(|value| value.ty == ty), "the type of {name}");
                let origin = if *is_inline { Origin::Temporary } else { Origin::Named };
                Action::Let(self.declare(name, ty, origin), value)
            }
            Step::Declare { is_inline, ty, name, count, .. } => {
                let origin = if *is_inline { Origin::Temporary } else { Origin::Named };
                let (ty, names) = (self.ty(ty), self.names(name, count.as_ref()));
                let module = &mut self.library.module;
                let variables: Vec<usize> =
                    names.iter().map(|name| module.variable(name, ty, origin)).collect();
                let locals = variables.iter().map(|&variable| module.local(variable)).collect();
                self.bind(name, Static::List(locals));
                return variables.into_iter().map(|it| Action::Let(it, None).into()).collect();
            }
            Step::Assign(place, value) => {
                return vec![Statement::assign(self.expr(place), self.expr(value))];
            }
            Step::If(condition, branches) => {
                let condition = self.expr(condition);
                if let Some(known) = condition.number() {
                    return self.block(&branches[usize::from(known == 0.0)]);
                }
                Action::If(condition, branches.each_ref().map(|branch| self.block(branch)))
            }
            Step::For { counter, bounds, inclusive, body } => self.scoped(|this| {
                let bounds = bounds.each_ref().map(|bound| this.expr(bound));
                let counter = this.declare(counter, Ty::INT, Origin::Named);
                Action::For { counter, bounds, inclusive: *inclusive, body: this.block(body) }
            }),
            Step::Each(name, count, body) => {
                let count = self.index(count);
                return self.repeat(name, count, |this| this.block(body)).concat();
            }
            Step::Box(name, corners, body) => {
                return self.scoped(|this| this.nest(name, corners, body));
            }
            Step::While(condition, body) => Action::While(self.expr(condition), self.block(body)),
            Step::Break => Action::Break,
            Step::Return(value) => Action::Return(self.expr(value)),
        };
        vec![action.into()]
    }

    fn repeat<T>(&mut self, name: Word, count: usize, read: impl Fn(&mut Self) -> T) -> Vec<T> {
        let once = |index: usize| {
            self.scoped(|this| {
                this.bind(name, index.into());
                read(this)
            })
        };
        (0..count).map(once).collect()
    }

    /// The loops of a `box`.
    fn nest(&mut self, name: Word, corners: &[Term; 2], body: &[Line]) -> Block {
        let corners = corners.each_ref().map(|corner| self.expr(corner));
        let (axes, module) = (&AXES[..self.library.dimensions], &mut self.library.module);
        let counters: Vec<usize> =
            axes.iter().map(|axis| module.variable(axis, Ty::INT, Origin::Named)).collect();
        let place = Expr::vector(counters.iter().map(|&counter| module.local(counter)));
        let first = Action::Let(self.declare(name, place.ty, Origin::Temporary), Some(place));
        let innermost = [vec![first.into()], self.block(body)].concat();
        counters.into_iter().enumerate().fold(innermost, |body, (axis, counter)| {
            let bounds = corners.clone().map(|corner| folded(corner.swizzle([axis])));
            vec![Action::For { counter, bounds, inclusive: true, body }.into()]
        })
    }

    fn index(&mut self, term: &Term) -> usize {
        self.expr(term).number().expect("an index or a count is a constant") as usize
    }

    fn meaning(&self, name: &str) -> &Static {
        let local = self.scope.iter().rfind(|bound| bound.0 == name).map(|bound| &bound.1);
        local.or_else(|| self.library.statics.get(name)).unwrap_or_else(|| panic!("no {name}"))
    }

    fn expr(&mut self, term: &Term) -> Expr {
        folded(match term {
            Term::Number(text) => number(text).unwrap_or_else(|| panic!("no number: {text}")),
            Term::Name(name) => match self.meaning(name) {
                Static::Value(value) => value.clone(),
                _ => panic!("{name} is no value"),
            },
            Term::Member(whole, name) => match self.expr(whole) {
                whole if whole.ty.scalar().is_none() => self.library.module.member(&whole, name),
                vector => vector.swizzle(name.chars().map(|c| "xyzw".find(c).expect("an axis"))),
            },
            Term::Index(parts) => self.element(&parts[0], &parts[1]),
            Term::Operator(operator, operands) => self.operator(*operator, operands),
            Term::Call(name, arguments) => self.call(name, arguments),
            Term::Components(ty, index, component) => {
                let ty = self.ty(ty);
                let parts = self.repeat(index, ty.width(), |this| this.expr(component));
                Expr::new(Kind::Construct, ty, parts)
            }
        })
    }

    fn element(&mut self, whole: &Term, index: &Term) -> Expr {
        let index = self.expr(index);
        let known = || index.number().expect("an index is a constant") as usize;
        match whole {
            Term::Name(name) if let Static::List(items) = self.meaning(name) => {
                return items[known()].clone();
            }
            Term::Member(owner, name) => {
                let (owner, name) = (self.expr(owner), format!("{name}{}", known()));
                if let Some(member) = self.library.module.find_member(&owner, &name) {
                    return member;
                }
            }
            _ => {}
        }
        match self.expr(whole) {
            Expr { kind: kind @ Kind::Global(_), ty, arguments } if arguments.is_empty() => {
                Expr::new(kind, ty, [index])
            }
            vector => vector.swizzle([known()]),
        }
    }

    fn operator(&mut self, operator: Operator, operands: &[Term]) -> Expr {
        let first = self.expr(&operands[0]);
        match (operator, first.number().map(|known| known != 0.0)) {
            (Operator::Select, Some(false)) => self.expr(&operands[2]),
            (Operator::Select | Operator::And, Some(true)) | (Operator::Or, Some(false)) => {
                self.expr(&operands[1])
            }
            (Operator::And | Operator::Or, Some(_)) => first,
            _ => {
                let rest = operands[1..].iter().map(|operand| self.expr(operand));
                Expr::operator(operator, [first].into_iter().chain(rest).collect::<Vec<_>>())
            }
        }
    }

    fn call(&mut self, name: &str, arguments: &[Term]) -> Expr {
        let mut arguments: Vec<Expr> = arguments.iter().map(|term| self.expr(term)).collect();
        match self.generic.filter(|_| name == "T").or_else(|| self.library.known_type(name)) {
            Some(ty) if arguments.len() == 1 => arguments.remove(0).convert(ty),
            Some(ty) => Expr::new(Kind::Construct, ty, arguments),
            None if name == "width" => arguments[0].ty.width().into(),
            None => self.library.call(name, arguments),
        }
    }
}

fn number(text: &str) -> Option<Expr> {
    Some(match text.strip_suffix('u') {
        Some(digits) if let Some(digits) = digits.strip_prefix("0x") => {
            Expr::hex(&[u32::from_str_radix(digits, 16).ok()?])
        }
        Some(digits) => digits.parse::<u32>().ok()?.into(),
        None if text.contains(['.', 'e']) => text.parse::<f32>().ok()?.into(),
        None => text.parse::<i32>().ok()?.into(),
    })
}
