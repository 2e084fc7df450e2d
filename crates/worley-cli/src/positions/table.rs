//! Points from a CSV, as programs and spreadsheets save it.
//!
//! A header that names `x` and `y` picks the columns. Without one, every column is a coordinate.
//! Titles above the table, blank rows and `#` comments are passed over, and nothing else is.

use anyhow::{Context, Result, bail, ensure};

use super::header::{Header, find};
use super::row::{number, rows};
use super::{AXES, Positions, within_reach};

/// By preference: a comma may be a decimal mark, and a space mere padding.
const SEPARATORS: [u8; 5] = *b"\t;|, ";
/// The separator and the header are looked for in so many rows.
const FIRST_ROWS: usize = 1000;

pub fn parse(text: &str) -> Result<Positions> {
    ensure!(!text.contains('\0'), "this is not text: save it as CSV, in UTF-8");
    let first_rows = |separator| rows(text, separator).take(FIRST_ROWS);
    let score = |&separator: &u8| first_rows(separator).filter(|row| row.numbers() >= 2).count();
    let separator = SEPARATORS.into_iter().rev().max_by_key(score).unwrap_or(b',');
    let top: Vec<_> = first_rows(separator).collect();
    let Header { start, columns, width } = find(&top, separator)?;

    // `1,234` is a fraction only between semicolons, or if another number shows a decimal comma.
    let cells = top[start..].iter().flat_map(|row| columns.iter().flat_map(|&n| row.cells.get(n)));
    let mut commas = cells.filter(|cell| cell.contains(',') && number(cell).is_some());
    let is_decimal = commas.any(|cell| separator == b';' || !has_thousands(cell, ','));
    let mark = if is_decimal { '.' } else { ',' };

    let point = |cells: &[String]| -> Result<Vec<f64>> {
        let count = cells.len();
        ensure!(count <= width, "{count} values in {width} columns: name each, row names too");
        let is_total = |cell: &String| ["total", "sum"].contains(&&*cell.to_lowercase());
        ensure!(!cells.iter().any(is_total), "this is a row of totals, not a point");
        let coordinate = |(&column, axis): (&usize, &str)| {
            let cell = cells.get(column).with_context(|| format!("{axis} is missing"))?;
            ensure!(!has_thousands(cell, mark), "{cell:?} may have decimals or thousands");
            within_reach(number(cell).with_context(|| format!("{axis} is {cell:?}, not a number"))?)
        };
        columns.iter().zip(AXES).map(coordinate).collect()
    };
    let mut coordinates = Vec::new();
    for row in rows(text, separator).skip(start) {
        match point(&row.cells) {
            Ok(point) => coordinates.extend(point),
            Err(_) if row.is_comment() => {}
            Err(error) => bail!("line {}: {error}", row.line()),
        }
    }
    ensure!(!coordinates.is_empty(), "there are no points in it");
    Ok(Positions { dimensions: columns.len(), coordinates })
}

/// Whether `mark` stands in `cell` where a thousands separator would, as in `1,234`.
fn has_thousands(cell: &str, mark: char) -> bool {
    let groups = cell.trim_start_matches(['-', '−', '+']).split_once(mark);
    let is_group = |digits: &str| digits.len() == 3 && digits.parse::<u16>().is_ok();
    groups.is_some_and(|(head, tail)| matches!(head.parse(), Ok(1..=999)) && is_group(tail))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_as_people_save_them_give_the_same_points() {
        for text in [
            "0.5,-1.25\n3,4",
            "# y, x\nx,y\n0.5,-1.25\n3,4",
            "Plot of x and y\n0.5 -1.25\n3 4",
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
    fn the_parts_of_another_vector_are_no_coordinates() {
        for (header, dimensions) in [
            ("x,y,z,u,v,w", 3),
            ("u,v,w,x,y,z", 3),
            ("x,y,z,rot_x,rot_y,rot_w", 3),
            ("x,y,id,vel_x,vel_y,vel_z", 2),
            ("x,y,z,w,u,v", 4),
            ("w,z,y,x,id,mass", 4),
        ] {
            let positions = parse(&format!("{header}\n1,2,3,4,5,6")).unwrap();
            assert_eq!(positions.dimensions, dimensions, "{header}");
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
            ("x,y\n1,2\n\n3,oops\n", "line 4: y is \"oops\", not a number"),
            ("1,oops\n3,4\n", "line 1: y is"),
            ("x,y\n1,2\n3\n", "line 3: y is missing"),
            ("x,y\n1,5,2,5\n", "line 2: 4 values"),
            ("1,2\n3,nan\n", "line 2: NaN is not a number"),
            ("1,2\n3,4e9\n", "line 2: 4000000000.0 is not a number within"),
            ("1,2,3,4,5\n", "line 1: a point has 2 to 4 coordinates, not 5"),
            ("id,lon,lat\n1,2,3\n", "line 2: which columns"),
            ("0,1\n0.5,1.25\n3.0,4.0\n", "line 1: this may be the columns' numbers"),
            ("x;y\n1,5;1.200\n", "line 2: \"1.200\" may have"),
            ("x,y\n\"1,234\",5\n", "may have decimals or thousands"),
            ("#DIV/0!,2\n3,4\n", "line 1: x is"),
            ("x,y\n1,2\n#N/A,#N/A\n", "line 3: x is"),
            ("1,\n3,4\n", "line 1: a point has 2 to 4 coordinates, not 1"),
            ("name,x,y\na,1,2\nTotal,1,2\n", "line 3: this is a row of totals"),
            ("\"x\" \"y\"\n\"1\" 0.5 1.25\n", "line 2: 3 values in 2 columns"),
            ("\"V1\" \"V2\"\n\"1\" 0.5 1.25\n", "line 2: which columns"),
            ("x,y\r\n1,2\r\n\r\n3,oops\r\n", "line 4: y is"),
            ("x,y\n", "no points"),
            ("", "no points"),
        ] {
            let error = parse(text).expect_err(text).to_string();
            assert!(error.contains(message), "{text:?} gave {error:?}");
        }
    }
}
