//! Prints statements.

use super::Printer;
use crate::form::Operator::{Add, BitXor, Divide, Multiply, Subtract};
use crate::form::{Access, Action, Block, Expr, Kind, Statement, Ty};

/// Statements are joined, and a struct's values wrapped, to fit in this many columns.
const COLUMNS: usize = 110;

impl Printer<'_> {
    pub(super) fn block(&mut self, mut rest: &[Statement]) {
        self.depth += 1;
        while let [statement, ..] = rest {
            if statement.comments.starts_paragraph {
                self.paragraph();
            }
            self.comments(&statement.comments.above);
            let taken = self.constructor(rest).unwrap_or_else(|| {
                self.statement(statement);
                1
            });
            rest = &rest[taken..];
        }
        self.depth -= 1;
    }

    fn fits(&self, code: &str) -> bool {
        4 * self.depth + code.len() <= COLUMNS
    }

    fn statement(&mut self, statement: &Statement) {
        let remark = &statement.comments.beside;
        let (head, body) = match &statement.action {
            Action::If(condition, [then, otherwise]) => {
                return self.branch(&format!("if ({})", self.text_of(condition)), then, otherwise);
            }
            Action::For { counter, bounds: [first, last], inclusive, body } => {
                let (name, sign) = (&self.locals[counter], if *inclusive { "<=" } else { "<" });
                let (first, last) = (self.text_of(first), self.operand(last));
                let ty = if self.rules.is_wgsl { "var" } else { "int" };
                (format!("for ({ty} {name} = {first}; {name} {sign} {last}; {name}++)"), body)
            }
            Action::While(condition, body) => {
                (format!("while ({})", self.text_of(condition)), body)
            }
            _ => {
                return self
                    .line(&self.simple(statement).expect("scatters are loops by now"), remark);
            }
        };
        let breaks = |inner: &Statement| match &inner.action {
            Action::If(_, [then, _]) => {
                matches!(then[..], [Statement { action: Action::Break, .. }])
            }
            _ => false,
        };
        let is_open = matches!(statement.action, Action::While(..)) || body.iter().any(breaks);
        let hint = if is_open { self.rules.open_loop } else { "" };
        self.line(&format!("{hint}{head} {{"), remark);
        self.block(body);
        self.line("}", "");
    }

    fn branch(&mut self, head: &str, then: &Block, otherwise: &Block) {
        if let ([only], []) = (&then[..], &otherwise[..])
            && let Some(code) = self.simple(only).filter(|_| only.comments.above.is_empty())
            && let line = match self.rules.is_wgsl {
                true => format!("{head} {{ {code} }}"),
                false => format!("{head} {code}"),
            }
            && self.fits(&line)
        {
            return self.line(&line, &only.comments.beside);
        }
        self.line(&format!("{head} {{"), "");
        self.block(then);
        if !otherwise.is_empty() {
            self.line("} else {", "");
            self.block(otherwise);
        }
        self.line("}", "");
    }

    /// A statement that has no block.
    fn simple(&self, statement: &Statement) -> Option<String> {
        Some(match &statement.action {
            Action::Let(variable, Some(value)) => {
                format!("{} = {};", self.declaration(*variable), self.text_of(value))
            }
            Action::Let(variable, None) => {
                let (name, ty) = (&self.locals[variable], self.module.variables[*variable].ty);
                match self.typed(name, ty) {
                    typed if self.rules.is_wgsl => format!("var {typed};"),
                    // FXC warns of a struct that is passed on before all of it is set.
                    typed if self.rules.is_hlsl => format!("{typed} = ({})0;", self.ty(ty)),
                    typed => format!("{typed};"),
                }
            }
            Action::Assign([place, value]) => self.assignment(place, value),
            Action::Break => "break;".into(),
            Action::Return(value) => format!("return {};", self.text_of(value)),
            _ => return None,
        })
    }

    /// What comes before the `=` that gives a variable its first value.
    fn declaration(&self, variable: usize) -> String {
        let name = &self.locals[&variable];
        match self.rules.is_wgsl {
            true if self.changing.contains(&variable) => format!("var {name}"),
            true => format!("let {name}"),
            false => self.typed(name, self.module.variables[variable].ty),
        }
    }

    fn assignment(&self, place: &Expr, value: &Expr) -> String {
        let target = self.text_of(place);
        match (&value.kind, &value.arguments[..]) {
            (Kind::Operator(Add), [old, step])
                if old == place && *step == 1.into() && old.ty == Ty::INT =>
            {
                format!("{target}++;")
            }
            (
                &Kind::Operator(sign @ (Add | Subtract | Multiply | Divide | BitXor)),
                [old, change],
            ) if old == place && (sign != BitXor || change.ty == place.ty) => {
                format!("{target} {}= {};", sign.sign(), self.text_of(change))
            }
            _ => format!("{target} = {};", self.text_of(value)),
        }
    }

    /// Prints a struct's declaration and the setting of all its members as one statement, if that
    /// takes two lines at most. It gives how many statements that stood for.
    fn constructor(&mut self, statements: &[Statement]) -> Option<usize> {
        let Action::Let(variable, None) = statements[0].action else { return None };
        let ty @ Ty::Struct(structure) = self.module.variables[variable].ty else { return None };
        let members: Vec<_> = self.members(structure).collect();
        // What a user may set is shown by name.
        if members.len() > 1 && members.iter().any(|(_, member)| member.access == Access::Set) {
            return None;
        }
        let (setters, after) = statements[1..].split_at_checked(members.len())?;
        let value = |&(index, _): &(usize, _)| {
            setters.iter().find_map(|setter| match &setter.action {
                Action::Assign([place, value])
                    if place.kind == Kind::Member(index)
                        && place.arguments[0].kind == Kind::Local(variable)
                        && value.mentions(variable) == 0 =>
                {
                    Some(value)
                }
                _ => None,
            })
        };
        let values: Vec<&Expr> = members.iter().map(value).collect::<Option<_>>()?;
        // A row of bare numbers would tell the reader nothing.
        if values.iter().filter(|value| value.constant().is_some()).count() > 1 {
            return None;
        }
        let values: Vec<String> = values.into_iter().map(|value| self.argument(value)).collect();

        let is_returned = matches!(after, [Statement { action: Action::Return(result), .. }]
            if result.kind == Kind::Local(variable) && !self.rules.is_hlsl);
        let (open, close) = match self.declaration(variable) {
            _ if is_returned => (format!("return {}(", self.ty(ty)), ");"),
            declaration if self.rules.is_hlsl => (format!("{declaration} = {{"), "};"),
            declaration => (format!("{declaration} = {}(", self.ty(ty)), ");"),
        };
        let split = |at: usize| match values.split_at(at) {
            (all, []) => vec![format!("{open}{}{close}", all.join(", "))],
            (first, second) => {
                vec![
                    format!("{open}{},", first.join(", ")),
                    format!("    {}{close}", second.join(", ")),
                ]
            }
        };
        let mut layouts = (1..=values.len()).rev().map(split);
        let lines = layouts.find(|lines| lines.iter().all(|line| self.fits(line)))?;
        lines.iter().for_each(|line| self.line(line, ""));
        Some(1 + members.len() + usize::from(is_returned))
    }
}
