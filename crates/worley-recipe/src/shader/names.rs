//! Makes a recipe's names and comments safe in every language.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Keywords, reserved words and the built-in functions that a shader may call, in any of the
/// languages. A name that is one of these with digits after it, such as `half3x3`, counts too.
static RESERVED: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("text/reserved.txt").split_whitespace().collect());

fn is_reserved(name: &str) -> bool {
    let sized = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let matrix =
        sized.strip_suffix('x').map(|rows| rows.trim_end_matches(|c: char| c.is_ascii_digit()));
    let typed =
        ["vec", "mat", "sampler", "isampler", "usampler", "image", "iimage", "uimage", "texture"]
            .iter()
            .any(|family| {
                name.strip_prefix(family)
                    .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
            });
    typed || [name, sized].into_iter().chain(matrix).any(|word| RESERVED.contains(word))
}

/// Hands out distinct names, each as near to the one asked for as it may be.
pub(super) struct Names {
    taken: HashSet<String>,
    prefix: String,
}

impl Names {
    pub fn new(prefix: &str, taken: &[&str]) -> Self {
        Self {
            taken: taken.iter().map(|&name| name.to_owned()).collect(),
            prefix: prefix.to_owned(),
        }
    }

    pub fn claim(&mut self, wanted: &str) -> String {
        // Capitals could meet an engine's macros, and leading or doubled underscores are reserved.
        let lower = wanted.to_ascii_lowercase();
        let mut stem =
            lower.split('_').filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_");
        let foreign = ["gl", "webgl", "worley", "texture", &self.prefix]
            .iter()
            .any(|prefix| stem.starts_with(&format!("{prefix}_")));
        if foreign || !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
            stem.insert(0, 'n');
        }
        let first = if is_reserved(&stem) { format!("{stem}_") } else { stem.clone() };
        let mut candidates = [first].into_iter().chain((2..).map(|n| format!("{stem}_{n}")));
        candidates.find(|name| self.taken.insert(name.clone())).unwrap_or_default()
    }
}

/// ` // text`, or nothing if there is no text.
pub(super) fn comment(text: &str) -> String {
    // A backslash at the end would continue the comment over the next line, as would its trigraph.
    // Some preprocessors look for block comments and directives even inside a line comment.
    let text = text.replace("??/", "?? /").replace("/*", "/ *").replace("*/", "* /");
    let text = text.trim_end_matches(|c: char| c == '\\' || c.is_whitespace());
    if text.is_empty() { String::new() } else { format!(" // {text}") }
}

/// `DryMudLook` for the prefix `dry_mud` and the struct `Look`.
pub(super) fn type_name(prefix: &str, name: &str) -> String {
    let parts = prefix.split('_').map(|part| part[..1].to_uppercase() + &part[1..]);
    parts.collect::<String>() + name
}
