//! The rows of a CSV.

pub struct Row<'a> {
    /// Trimmed, and up to the last that holds anything. There is at least one.
    pub cells: Vec<String>,
    text: &'a str,
    /// Where in the text the row before it ended.
    offset: usize,
}

/// The rows that are not blank. A run of spaces is one separator.
pub fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row<'_>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    // A flexible reader of text in memory has no way to fail.
    builder.from_reader(text.as_bytes()).into_records().flatten().filter_map(move |record| {
        let cells =
            record.iter().map(str::trim).filter(|cell| separator != b' ' || !cell.is_empty());
        let mut cells: Vec<String> = cells.map(String::from).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        (!cells.is_empty()).then_some(Row {
            cells,
            text,
            offset: record.position()?.byte() as usize,
        })
    })
}

pub fn number(cell: &str) -> Option<f64> {
    cell.parse().or_else(|_| cell.replace(',', ".").replace('−', "-").parse()).ok()
}

impl Row<'_> {
    /// Its line's number. `csv` counts neither blank lines nor those that end in a lone CR.
    pub fn line(&self) -> usize {
        let rest = self.text[self.offset..].trim_start_matches(['\r', '\n']);
        self.text[..self.text.len() - rest.len()].replace("\r\n", "\n").split(['\r', '\n']).count()
    }

    /// How many of its cells are numbers.
    pub fn numbers(&self) -> usize {
        self.cells.iter().filter_map(|cell| number(cell)).count()
    }

    /// Whether it starts with `#`, other than as a spreadsheet's `#N/A` or `#DIV/0!` does. A stray
    /// quote makes a row of many lines, which must not all be passed over.
    pub fn is_comment(&self) -> bool {
        let Some(word) = self.cells[0].strip_prefix('#') else { return false };
        let is_fault = word.starts_with(|c: char| c.is_uppercase() || matches!(c, '#' | '¡' | '¿'))
            && !word.contains(|c: char| c.is_lowercase() || c == ' ');
        (!is_fault || self.cells.len() == 1)
            && !self.cells.iter().any(|cell| cell.contains(['\r', '\n']))
    }
}
