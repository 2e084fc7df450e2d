//! Small tools for reading lines of shader text.

pub(super) fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The name or number that the text starts with, and the rest.
pub(super) fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_word(c)).unwrap_or(text.len()))
}

/// A line's code, and its comment with the slashes.
pub(super) fn split_comment(line: &str) -> (&str, &str) {
    let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
    (code.trim(), comment.trim_end())
}

/// For text that starts with a parenthesis: the arguments inside it, and what follows them.
pub(super) fn split_arguments(text: &str) -> (Vec<&str>, &str) {
    let (mut arguments, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, c) in text.char_indices() {
        depth += i32::from(c == '(') - i32::from(c == ')');
        if depth == 0 || (depth == 1 && c == ',') {
            arguments.push(text[start..at].trim());
            start = at + 1;
        }
        if depth == 0 {
            break;
        }
    }
    arguments.retain(|argument| !argument.is_empty());
    (arguments, &text[start..])
}

/// By how many blocks a line's code goes deeper.
pub(super) fn nesting(code: &str) -> i32 {
    i32::from(code.ends_with('{')) - i32::from(code.starts_with('}'))
}

/// Puts the arguments in the place of `{0}`, `{1}` and so on.
pub(super) fn fill(pattern: &str, arguments: &[impl AsRef<str>]) -> String {
    let arguments = arguments.iter().enumerate();
    arguments.fold(pattern.to_owned(), |text, (n, with)| {
        text.replace(&format!("{{{n}}}"), with.as_ref())
    })
}

/// `vec3(a, b, c)`, or `vec3(a)` if the parts are all alike.
pub(super) fn vector(ty: &str, parts: impl IntoIterator<Item = String>) -> String {
    let mut parts: Vec<String> = parts.into_iter().collect();
    if parts.iter().all(|part| *part == parts[0]) {
        parts.truncate(1);
    }
    format!("{ty}({})", parts.join(", "))
}

/// A vector's arguments.
pub(super) fn per_axis(dimensions: usize, part: impl Fn(usize) -> String) -> String {
    (0..dimensions).map(part).collect::<Vec<_>>().join(", ")
}

/// A function of two arguments, applied to any number: `max(max(a, b), c)`.
pub(super) fn nested(function: &str, parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().reduce(|a, b| format!("{function}({a}, {b})")).unwrap_or_default()
}

/// A literal that reads back as the same `f32`. No language has one for infinity or NaN.
pub(super) fn float(number: f32) -> String {
    format!("{:?}", if number.is_nan() { 0.0 } else { number.clamp(-3e38, 3e38) })
}

/// The least `int` has no literal: a minus is an operator, and 2147483648 is out of range.
pub(super) fn int(number: i32) -> String {
    if number == i32::MIN { format!("({} - 1)", number + 1) } else { number.to_string() }
}

pub(super) fn hex(number: u32) -> String {
    format!("0x{number:08X}u")
}

/// Keeps those declarations of the library that `user` needs, directly or through one another.
pub(super) fn used_by(library: &str, user: &str) -> String {
    let (mut items, mut item, mut depth) = (Vec::new(), String::new(), 0);
    for line in library.lines() {
        let code = split_comment(line).0;
        item += line;
        item.push('\n');
        depth += nesting(code);
        if depth == 0 && !code.is_empty() {
            items.push(std::mem::take(&mut item));
        }
    }
    let declared: Vec<&str> = items.iter().map(|item| declared_name(item)).collect();
    let (mut needed, mut pending) = (vec![false; items.len()], vec![user]);
    while let Some(text) = pending.pop() {
        for name in names(text) {
            if let Some(index) = declared.iter().position(|known| *known == name)
                && !std::mem::replace(&mut needed[index], true)
            {
                pending.push(&items[index]);
            }
        }
    }
    items.iter().zip(needed).filter_map(|(item, needed)| needed.then_some(item.as_str())).collect()
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    let words = text.lines().flat_map(|line| split_comment(line).0.split(|c| !is_word(c)));
    words.filter(|word| !word.is_empty())
}

fn declared_name(item: &str) -> &str {
    let mut names = names(item).filter(|name| !["const", "uniform"].contains(name));
    names.nth(1).unwrap_or_default()
}
