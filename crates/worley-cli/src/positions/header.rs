//! Where a table starts, and which of its columns are coordinates.

use anyhow::{Context, Result, bail};

use super::AXES;
use super::row::{Row, number};

pub struct Header {
    /// The index of the first point's row.
    pub start: usize,
    /// The column of each axis.
    pub columns: Vec<usize>,
    /// How many cells a row may fill.
    pub width: usize,
}

pub fn find(rows: &[Row], separator: u8) -> Result<Header> {
    let is_spaced = separator == b' ';
    let has_words = |pair: &&[Row]| pair[0].numbers() < pair[0].cells.len().max(2);
    for (index, pair) in rows.windows(2).take_while(has_words).enumerate() {
        // NumPy starts a header with `# `.
        let names = &pair[0].cells[usize::from(is_spaced && pair[0].cells[0] == "#")..];
        // A title can have the words x and y in it too.
        let is_long = (is_spaced || pair[0].is_comment()) && names.len() > pair[1].cells.len();
        let columns = axes_in(names);
        if columns.len() >= 2 && !is_long && axes_in(&pair[1].cells).len() < 2 {
            return Ok(Header { start: index + 1, columns, width: names.len() });
        }
    }

    // Among words, a number is part of a title, unless it comes first.
    let has_data =
        |row: &Row| if is_spaced { number(&row.cells[0]).is_some() } else { row.numbers() > 0 };
    let start = rows.iter().position(|row| !row.is_comment() && has_data(row));
    let start = start.context("there are no points in it")?;
    let (first, width) = (&rows[start].cells, rows[start].cells.len());
    // Under names that we don't know, a third column may be an id. R leaves its first unnamed.
    let names = rows[..start].iter().rfind(|row| !row.is_comment()).map(|row| row.cells.len());
    // Over fractions, `0,1,2` is how pandas heads columns that have no names.
    let mut later = rows[start + 1..].iter().flat_map(|row| &row.cells).peekable();
    let has_fractions = later.peek().is_some() && later.all(|cell| cell.contains(['.', ',', 'e']));
    let doubt = if !(2..=4).contains(&width) {
        &format!("a point has 2 to 4 coordinates, not {width}")
    } else if width > 2 && [Some(width), Some(width - 1)].contains(&names) {
        "which columns are coordinates is not clear"
    } else if has_fractions && first.iter().zip(0..).all(|(cell, n)| *cell == n.to_string()) {
        "this may be the columns' numbers, or a point"
    } else {
        return Ok(Header { start, columns: (0..width).collect(), width });
    };
    bail!("line {}: {doubt}: name the columns x, y and, if need be, z and w", rows[start].line())
}

/// The column of x, y, z and w, up to the first that `names` lack.
fn axes_in(names: &[String]) -> Vec<usize> {
    let spaced = |name: &String| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " ");
    // With a space at both ends, ` x ` is found only as a whole word, as in `pos_x (m)`.
    let names: Vec<String> =
        names.iter().map(|name| format!(" {} ", spaced(name).trim())).collect();
    let mut columns: Vec<usize> = Vec::new();
    for word in AXES.map(|axis| format!(" {axis} ")) {
        let only = |matches: &dyn Fn(&String) -> bool| {
            names.iter().position(matches).filter(|&n| !names[n + 1..].iter().any(matches))
        };
        let found = only(&|name| *name == word).or_else(|| only(&|name| name.contains(&word)));
        let Some(column) = found.filter(|column| !columns.contains(column)) else { break };
        // `vel_z` goes with a `vel_x`, and `w` with a `u` and a `v`, unless it comes right after z.
        let sibling =
            |axis| names.iter().position(|name| *name == names[column].replace(&word, axis));
        let is_velocity = sibling(" u ").and(sibling(" v ")).is_some();
        match columns[..] {
            [x, _, ..] if sibling(" x ").is_some_and(|other| other != x) => break,
            [_, _, z] if is_velocity && column != z + 1 => break,
            _ => columns.push(column),
        }
    }
    columns
}
