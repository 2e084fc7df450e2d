//! Makes typed functions and structs of the library's text, as they are first asked for.

mod body;

use std::collections::HashMap;
use std::f32::consts::{LN_2, LOG2_E, PI, TAU};
use std::sync::LazyLock;

use worley::constants::{GOLDEN, MIXERS};

use super::parse::{FunctionText, Step, Text, Word};
use super::{
    Access, Action, Expr, Function, Kind, Member, Module, Origin, Role, Scalar, Struct, Ty,
};
use crate::limits::{COUNT_ROUNDING, MAX_COUNT};
use crate::op::RESEED_STRIDE;
use body::Body;

static OPERATIONS: LazyLock<Text> = LazyLock::new(|| {
    Text::parse(&[
        include_str!("../text/builtins.glsl"),
        include_str!("../text/operations.glsl"),
        include_str!("../text/slopes.glsl"),
        include_str!("../text/filters.glsl"),
    ])
});

/// What a name in the text stands for.
#[derive(Clone)]
pub(crate) enum Static {
    Value(Expr),
    List(Vec<Expr>),
    Type(Ty),
}

impl<T: Into<Expr>> From<T> for Static {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}

/// A function of the text, with its `T` and its constant arguments.
#[derive(Clone)]
struct Instance {
    text: &'static FunctionText,
    generic: Option<Ty>,
    constants: Vec<Expr>,
}

pub(crate) struct Library {
    pub module: Module,
    pub dimensions: usize,
    texts: Vec<&'static Text>,
    statics: HashMap<Word, Static>,
    /// Each with its place among the module's functions.
    instances: Vec<(Instance, usize)>,
}

impl Library {
    /// It starts with the operations of the recipe language.
    pub fn new(dimensions: usize) -> Self {
        let statics = [
            ("D", dimensions.into()),
            ("true", true.into()),
            ("false", false.into()),
            ("PI", PI.into()),
            ("TAU", TAU.into()),
            ("LN_2", LN_2.into()),
            ("LOG2_E", LOG2_E.into()),
            ("GOLDEN", Expr::hex(&[GOLDEN]).into()),
            ("MIXERS", Expr::hex(&MIXERS).into()),
            ("RESEED_STRIDE", Expr::hex(&[RESEED_STRIDE]).into()),
            ("COUNT_ROUNDING", COUNT_ROUNDING.into()),
            ("MAX_COUNT", MAX_COUNT.into()),
        ];
        let (module, texts) = (Module::default(), vec![&*OPERATIONS]);
        Self { module, dimensions, texts, statics: statics.into(), instances: Vec::new() }
    }

    pub fn include(&mut self, text: &'static Text) {
        self.texts.push(text);
    }

    pub fn define(&mut self, name: Word, meaning: impl Into<Static>) {
        self.statics.insert(name, meaning.into());
    }

    pub fn has(&self, function: &str) -> bool {
        self.texts.iter().flat_map(|text| &text.functions).any(|text| text.name == function)
    }

    /// A call to the first function of this name that takes these arguments.
    pub fn call(&mut self, name: &str, arguments: impl Into<Vec<Expr>>) -> Expr {
        let arguments: Vec<Expr> = arguments.into();
        let texts = self.texts.iter().flat_map(|&text| &text.functions);
        let mut fitting =
            texts.filter(|text| text.name == name).filter_map(|text| self.fit(text, &arguments));
        let Some(instance) = fitting.next() else {
            let types: Vec<Ty> = arguments.iter().map(|argument| argument.ty).collect();
            panic!("the library has no {name} of {types:?}")
        };
        drop(fitting);
        let function = self.instantiate(&instance);
        let given = arguments.into_iter().zip(&instance.text.parameters);
        let given = given.filter(|(_, parameter)| !parameter.is_const);
        let Module { functions, variables, .. } = &self.module;
        let converted = given
            .zip(&functions[function].parameters)
            .map(|((argument, _), &parameter)| argument.convert(variables[parameter].ty));
        self.module.call(function, converted.collect::<Vec<_>>())
    }

    /// The function with this name, which has no overloads and no `T`.
    pub fn function(&mut self, name: &str) -> usize {
        let mut texts = self.texts.iter().flat_map(|&text| &text.functions);
        let text = texts.find(|text| text.name == name).expect("the library has that function");
        self.instantiate(&Instance { text, generic: None, constants: Vec::new() })
    }

    fn fit(&self, text: &'static FunctionText, arguments: &[Expr]) -> Option<Instance> {
        let mut instance = Instance { text, generic: None, constants: Vec::new() };
        for (parameter, argument) in text.parameters.iter().zip(arguments) {
            if parameter.ty == "T" || text.per_component {
                let before = instance.generic.unwrap_or(argument.ty);
                let widest = if before.width() > 1 { before } else { argument.ty };
                let fits = |ty: Ty| ty == widest || ty == widest.with_width(1);
                instance.generic = Some((fits(before) && fits(argument.ty)).then_some(widest)?);
            } else if self.known_type(parameter.ty) != Some(argument.ty) {
                return None;
            }
            instance.constants.extend(parameter.is_const.then(|| argument.clone()));
        }
        (text.parameters.len() == arguments.len()).then_some(instance)
    }

    fn instantiate(&mut self, instance: &Instance) -> usize {
        let Instance { text, generic, ref constants } = *instance;
        let is_same = |known: &Instance| {
            std::ptr::eq(known.text, text)
                && (known.generic, &known.constants) == (generic, constants)
        };
        if let Some(&(_, function)) = self.instances.iter().find(|known| is_same(&known.0)) {
            return function;
        }
        let name = self.instance_name(instance);
        let mut body = Body::new(self, generic);
        let mut ty_of = |name| body.ty(if text.per_component { "T" } else { name });
        let result = ty_of(text.result);
        let types: Vec<Ty> = text.parameters.iter().map(|parameter| ty_of(parameter.ty)).collect();
        let (mut constants, mut parameters) = (constants.iter(), Vec::new());
        for (parameter, ty) in text.parameters.iter().zip(types) {
            match parameter.is_const.then(|| constants.next()).flatten() {
                Some(constant) => body.bind(parameter.name, constant.clone().into()),
                None => parameters.push(body.declare(parameter.name, ty, Origin::Named)),
            }
        }
        let is_spread = text.per_component && result.width() > 1;
        let about = if is_spread { Vec::new() } else { text.about.clone() };
        let role = if is_spread && text.role == Role::Inline { Role::Helper } else { text.role };
        // It is listed before it has a body, since `sin` and `worley_sin_turns` define each other.
        let source = text.name;
        let function = Function { name, source, about, role, parameters, result, body: Vec::new() };
        let function = body.library.module.function(function);
        body.library.instances.push((instance.clone(), function));
        let statements = if is_spread {
            vec![Action::Return(self.spread(text.name, function)).into()]
        } else {
            body.block(&text.body)
        };
        self.module.functions[function].body = statements;
        function
    }

    /// A function of floats, applied to each component of another function's parameters.
    fn spread(&mut self, name: &str, function: usize) -> Expr {
        let Function { parameters, result, .. } = self.module.functions[function].clone();
        Expr::vector((0..result.width()).map(|component| {
            let parts =
                parameters.iter().map(|&whole| self.module.local(whole).swizzle([component]));
            self.call(name, parts.collect::<Vec<_>>())
        }))
    }

    fn instance_name(&self, Instance { text, generic, constants }: &Instance) -> String {
        let mut name = text.name.trim_start_matches("worley_").to_owned();
        if let Some(Ty::Vector(_, width @ 2..)) = generic.filter(|_| text.role != Role::Builtin) {
            name += &width.to_string();
        }
        let parameters = text.parameters.iter().filter(|parameter| parameter.is_const);
        for (constant, parameter) in constants.iter().zip(parameters) {
            name += &match constant.kind {
                Kind::Global(global) => format!("_{}", self.module.globals[global].name),
                _ if constant.number() == Some(0.0) => String::new(),
                _ if *constant == true.into() => format!("_{}", parameter.name),
                _ => format!("_{}", constant.number().expect("the argument is a constant")),
            };
        }
        name
    }

    /// The type with this name, unless it is a struct that is not in use yet.
    fn known_type(&self, name: &str) -> Option<Ty> {
        if let Some(&Static::Type(ty)) = self.statics.get(name) {
            return Some(ty);
        }
        if let Some(name) = name.strip_prefix("Worley") {
            return self.module.structs.iter().position(|known| known.name == name).map(Ty::Struct);
        }
        let (family, width) = match name.split_once("vec") {
            Some((family, "D")) => (family, self.dimensions),
            Some((family, width)) => (family, width.parse().ok()?),
            None => (name, 1),
        };
        Some(match family {
            "" | "float" => Ty::Vector(Scalar::Float, width),
            "i" | "int" => Ty::Vector(Scalar::Int, width),
            "u" | "uint" => Ty::Vector(Scalar::Uint, width),
            "bool" => Ty::BOOL,
            "image" => Ty::Image,
            _ => return None,
        })
    }

    pub fn ty(&mut self, name: &str) -> Ty {
        self.known_type(name).unwrap_or_else(|| Ty::Struct(self.structure(name)))
    }

    /// The place of a struct of the text among the module's.
    pub fn structure(&mut self, name: &str) -> usize {
        if let Some(Ty::Struct(index)) = self.known_type(name) {
            return index;
        }
        let mut texts = self.texts.iter().flat_map(|&text| &text.structs);
        let text = texts.find(|text| text.name == name).unwrap_or_else(|| panic!("no type {name}"));
        let (mut body, mut members) = (Body::new(self, None), Vec::new());
        for line in &text.members {
            let Step::Declare { ty, name, count, .. } = &line.step else { panic!("no member") };
            let ty = body.ty(ty);
            members.extend(body.names(name, count.as_ref()).into_iter().map(|name| Member {
                name,
                ty,
                help: line.comments.beside.clone(),
                access: Access::Private,
            }));
        }
        let (name, about) = (name.trim_start_matches("Worley").to_owned(), text.about.clone());
        self.module.structs.push(Struct { name, about, members });
        self.module.structs.len() - 1
    }
}
