//! Points from a CSV, as programs and spreadsheets save it.
//!
//! A header that names `x` and `y` picks the columns. Without one, every column is a coordinate.
//! Titles above the table, blank rows and `#` comments are passed over, and nothing else is.

use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;

use super::{AXES, Positions, within_reach};

/// By preference: a comma may be a decimal mark, and a space mere padding.
const SEPARATORS: [u8; 5] = *b"\t;|, ";
/// How far down the start of the table is looked for.
const MAX_PREAMBLE_LINES: usize = 1000;

struct Table {
    separator: u8,
    /// The index of the first line of numbers.
    start: usize,
    /// The column of each axis.
    columns: Vec<usize>,
    /// How many cells a row may fill.
    width: usize,
}

pub fn parse(text: &str) -> Result<Positions> {
    ensure!(!text.contains('\0'), "this is not text: save it as CSV, in UTF-8");
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let table = named_table(&text).map_or_else(|| bare_table(&text), Ok)?;
    let offset: usize = text.split_inclusive('\n').take(table.start).map(str::len).sum();

    let (mut coordinates, mut marks) = (Vec::new(), DecimalMarks::default());
    let (mut reader, mut record) = (reader(&text[offset..], table.separator), StringRecord::new());
    while reader.read_record(&mut record)? {
        let cells = filled(&record, table.separator);
        let position = record.position().map_or(0, |position| position.byte() as usize);
        let rest = text[offset + position..].trim_start_matches('\n');
        match table.point(&cells, &mut marks) {
            Ok(point) => coordinates.extend(point),
            Err(_) if cells.is_empty() || is_comment(&cells) => {}
            Err(error) => {
                bail!("line {}: {error}", text[..text.len() - rest.len()].split('\n').count())
            }
        }
    }
    ensure!(!coordinates.is_empty(), "there are no points in it");
    marks.check(table.separator)?;
    Ok(Positions { dimensions: table.columns.len(), coordinates })
}

impl Table {
    fn point(&self, cells: &[&str], marks: &mut DecimalMarks) -> Result<Vec<f64>> {
        let width = self.width;
        ensure!(
            cells.len() <= width,
            "there are {} values, and the table has {width} columns",
            cells.len()
        );
        let is_sum =
            |cell: &&str| ["total", "sum"].iter().any(|word| cell.eq_ignore_ascii_case(word));
        ensure!(!cells.iter().any(is_sum), "this is a row of totals, not a point: remove it");
        let coordinate = |(&column, axis): (&usize, &str)| {
            let cell = cells.get(column).filter(|cell| !cell.is_empty());
            let cell = cell.with_context(|| format!("{axis} is missing"))?;
            let number = number(cell)
                .with_context(|| format!("{axis} must be a plain number, not {cell:?}"))?;
            marks.see(cell)?;
            within_reach(number)
        };
        self.columns.iter().zip(AXES).map(coordinate).collect()
    }
}

/// The table under the last header that comes before the first row of numbers.
fn named_table(text: &str) -> Option<Table> {
    let lines: Vec<&str> = text.lines().take(MAX_PREAMBLE_LINES).collect();
    let mut found = None;
    for (index, line) in lines.iter().enumerate() {
        let header = SEPARATORS.into_iter().find_map(|separator| {
            let names = split(line.trim_start_matches('#'), separator);
            let columns: Vec<usize> = AXES.iter().map_while(|axis| column(&names, axis)).collect();
            let table = Table { separator, start: index + 1, columns, width: names.len() };
            // A sentence can have the words x and y in it too, but no rows that match it.
            let next = lines[index + 1..].iter().find(|line| !line.trim().is_empty());
            let fits =
                separator != b' ' || next.is_some_and(|row| split(row, b' ').len() == names.len());
            (table.columns.len() >= 2 && table.columns[0] != table.columns[1] && fits)
                .then_some(table)
        });
        let is_row =
            |table: &Table| split(line, table.separator).iter().any(|cell| number(cell).is_some());
        if found.as_ref().is_some_and(is_row) || is_all_numbers(line) {
            break;
        }
        found = header.or(found);
    }
    found
}

/// The one column that is called `axis`, or failing that has it as a word, as in `pos_x (m)`.
fn column(names: &[String], axis: &str) -> Option<usize> {
    let only = |matches: &dyn Fn(&str) -> bool| {
        let mut found = (0..names.len()).filter(|&column| matches(&names[column]));
        found.next().filter(|_| found.next().is_none())
    };
    let is_axis = |word: &str| word.eq_ignore_ascii_case(axis);
    only(&is_axis).or_else(|| only(&|name| name.split(|c: char| !c.is_alphanumeric()).any(is_axis)))
}

/// The table that starts at the first line with a number for a cell.
fn bare_table(text: &str) -> Result<Table> {
    let mut heading = "";
    for (start, line) in text.lines().enumerate().take(MAX_PREAMBLE_LINES) {
        let (separator, cells) = split_by_itself(line);
        // Among words, a number is part of a title, unless it comes first.
        let candidates = if separator == b' ' { cells.len().min(1) } else { cells.len() };
        let is_comment = is_comment(&cells);
        if is_comment || cells[..candidates].iter().all(|cell| number(cell).is_none()) {
            heading = if cells.is_empty() || is_comment { heading } else { line };
            continue;
        }
        let (width, line) = (cells.len(), start + 1);
        let advice = "put a header above it that names the columns x, y and, if need be, z and w";
        ensure!(
            (2..=4).contains(&width),
            "line {line}: a point has 2 to 4 coordinates, not {width}: {advice}"
        );
        ensure!(
            !numbers_its_columns(text.lines().skip(start), separator),
            "line {line}: this may be the columns' numbers, or a point: {advice}, or replace it with one"
        );
        // With names that we don't know, a third column could as well be an id or a weight.
        let has_names = split(heading, separator).len() == width;
        ensure!(
            width == 2 || !has_names,
            "line {line}: which columns are coordinates? Name them x, y, z and w"
        );
        return Ok(Table { separator, start, columns: (0..width).collect(), width });
    }
    bail!("there are no points in its first {MAX_PREAMBLE_LINES} lines")
}

/// Whether a table of fractions starts with `0,1,2`, as pandas heads columns that have no names.
fn numbers_its_columns<'a>(lines: impl Iterator<Item = &'a str>, separator: u8) -> bool {
    let mut rows = lines.map(|line| split(line, separator)).take(MAX_PREAMBLE_LINES);
    let first = rows.next().unwrap_or_default();
    let mut cells = rows.flatten().peekable();
    first.iter().enumerate().all(|(column, cell)| *cell == column.to_string())
        && cells.peek().is_some()
        && cells.all(|cell| cell.contains(['.', ',', 'e']))
}

fn is_all_numbers(line: &str) -> bool {
    let (_, cells) = split_by_itself(line);
    cells.len() >= 2 && cells.iter().all(|cell| number(cell).is_some())
}

/// The first separator that divides `line`, and its cells.
fn split_by_itself(line: &str) -> (u8, Vec<String>) {
    let divides = |&separator: &u8| record(line.trim_start(), separator).len() > 1;
    let separator = SEPARATORS.into_iter().find(divides).unwrap_or(b' ');
    (separator, split(line, separator))
}

/// Whether a row starts with `#`, other than as a spreadsheet's `#N/A` or `#DIV/0!` does.
fn is_comment(cells: &[impl AsRef<str>]) -> bool {
    let Some(word) = cells.first().and_then(|cell| cell.as_ref().strip_prefix('#')) else {
        return false;
    };
    let is_fault = word.starts_with(|c: char| c.is_uppercase() || matches!(c, '#' | '¡' | '¿'))
        && !word.contains(|c: char| c.is_lowercase() || c == ' ');
    !is_fault || cells.len() == 1
}

fn split(line: &str, separator: u8) -> Vec<String> {
    filled(&record(line, separator), separator).into_iter().map(String::from).collect()
}

fn record(line: &str, separator: u8) -> StringRecord {
    reader(line, separator).into_records().flatten().next().unwrap_or_default()
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// A row's trimmed cells, up to the last that holds anything. A run of spaces is one separator.
fn filled(record: &StringRecord, separator: u8) -> Vec<&str> {
    let cells = record.iter().map(str::trim).filter(|cell| separator != b' ' || !cell.is_empty());
    let mut cells: Vec<&str> = cells.collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

fn number(cell: &str) -> Option<f64> {
    cell.parse().or_else(|_| cell.replace(',', ".").replace('−', "-").parse()).ok()
}

/// Guards against reading a thousands separator as a decimal mark.
#[derive(Default)]
struct DecimalMarks {
    mark: Option<char>,
    /// A cell like `1,234`, while no other cell has shown what its comma means.
    doubtful: Option<String>,
    is_certain: bool,
}

impl DecimalMarks {
    fn see(&mut self, cell: &str) -> Result<()> {
        let Some(mark) = cell.chars().find(|c| matches!(c, '.' | ',')) else { return Ok(()) };
        let first = *self.mark.get_or_insert(mark);
        ensure!(
            first == mark,
            "{cell:?} has `{mark}` where earlier numbers have `{first}`: use one decimal mark, and no thousands separators"
        );
        let groups = cell.trim_start_matches(['-', '−', '+']).split_once(',');
        match groups {
            Some((whole, part)) if whole.len() <= 3 && whole != "0" && part.len() == 3 => {
                self.doubtful.get_or_insert_with(|| cell.into());
            }
            _ => self.is_certain = true,
        }
        Ok(())
    }

    fn check(self, separator: u8) -> Result<()> {
        // Semicolons are what spreadsheets use where the comma is the decimal mark.
        match self.doubtful {
            Some(cell) if !self.is_certain && separator != b';' => {
                bail!(
                    "the comma in {cell:?} may mark decimals or thousands: write plain numbers with `.`"
                )
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_as_people_save_them_give_the_same_points() {
        for text in [
            "0.5,-1.25\n3,4",
            "x,y\r\n0.5,-1.25\r\n\r\n3,4\r\n",
            "x,y\r0.5,-1.25\r3,4\r",
            "X;Y;\n0,5;-1,25;\n;;\n3;4;\n",
            "0,5\t−1,25\n3\t4\n",
            "# x y\n  5e-1  -1.25\n  3     4\n# the end\n",
            "Points in x and y, 2024\n\nsep=,\nname,y,x,id\n\"Café, \"\"A\"\"\",-1.25,0.5,7\n#2,4,3,8\n",
            "Survey of 12 May\nlon,lat\n\"0.5\", -1.25\n3, 4\n",
            ",pos_x (m),pos_y (m),w\n0,0.5,-1.25,9\n1,3,4,9\n",
        ] {
            let expected = Positions { dimensions: 2, coordinates: vec![0.5, -1.25, 3.0, 4.0] };
            assert_eq!(parse(text).expect(text), expected, "{text:?}");
        }
    }

    #[test]
    fn a_first_point_may_be_zero_and_one() {
        for text in ["0,1", "0,1\n0.5,2", "0.0,1.0\n0.5,2.5", "x,y\n0,1\n0.5,2.5"] {
            assert_eq!(parse(text).expect(text).coordinates[..2], [0.0, 1.0], "{text:?}");
        }
    }

    #[test]
    fn doubtful_files_are_refused_with_their_line() {
        for (text, message) in [
            ("x,y\n1,2\n\n3,oops\n", "line 4: y must be a plain number, not \"oops\""),
            ("1,oops\n3,4\n", "line 1: y must be"),
            ("x,y\n1,2\n3\n", "line 3: y is missing"),
            ("x,y\n1,5,2,5\n", "line 2: there are 4 values"),
            ("1,2\n3,nan\n", "line 2: NaN is not a number"),
            ("1,2\n3,4e9\n", "line 2: 4000000000.0 is not a number within"),
            ("1,2,3,4,5\n", "line 1: a point has 2 to 4 coordinates, not 5"),
            ("id,lon,lat\n1,2,3\n", "line 2: which columns"),
            ("0,1\n0.5,1.25\n3.0,4.0\n", "line 1: this may be the columns' numbers"),
            ("x;y\n1,5;1.200\n", "line 2: \"1.200\" has `.`"),
            ("x,y\n\"1,234\",5\n", "may mark decimals or thousands"),
            ("#DIV/0!,2\n3,4\n", "line 1: x must be a plain number"),
            ("x,y\n1,2\n#N/A,#N/A\n", "line 3: x must be a plain number"),
            ("1,\n3,4\n", "line 1: a point has 2 to 4 coordinates, not 1"),
            ("name,x,y\na,1,2\nTotal,1,2\n", "line 3: this is a row of totals"),
            ("x,y\n", "no points"),
            ("", "no points"),
        ] {
            let error = parse(text).expect_err(text).to_string();
            assert!(error.contains(message), "{text:?} gave {error:?}");
        }
    }
}
