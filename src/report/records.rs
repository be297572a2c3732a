//! Rows under named columns: what tables, CSV, TSV, workbooks and JSON all write.

use std::fmt::{self, Display};
use std::io::{self, Write};

use num_bigint::BigUint;
use rust_xlsxwriter::{self as xlsx, XlsxError};

use super::Format;
use crate::board::{Board, Square};

/// The digits that a spreadsheet keeps of a number. It changes the rest without a word.
const SHEET_DIGITS: usize = 15;

pub(super) struct Records {
    pub(super) columns: Vec<&'static str>,
    pub(super) rows: Vec<Vec<Value>>,
}

/// One field. It displays as CSV has it.
#[derive(Clone)]
pub(super) enum Value {
    Text(String),
    /// A number of tours or paths, which may be too large for a JSON number.
    Count(BigUint),
    Number(usize),
    Chance(f64),
    /// Not computed, which is never the same as zero.
    Empty,
}

impl Value {
    pub(super) fn count(count: impl Into<BigUint>) -> Self {
        Self::Count(count.into())
    }

    pub(super) fn name(board: &Board, square: Square) -> Self {
        Self::Text(board.name(square).to_string())
    }

    /// The columns `square`, `row` and `col`. A graph has only the first.
    pub(super) fn place(board: &Board, square: Square) -> Vec<Self> {
        let line = |line: u16| {
            if board.is_graph() { Self::Empty } else { Self::Number(usize::from(line) + 1) }
        };
        vec![Self::name(board, square), line(square.row()), line(square.col())]
    }
}

impl From<Option<Value>> for Value {
    fn from(value: Option<Self>) -> Self {
        value.unwrap_or(Self::Empty)
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Count(count) => write!(f, "{count}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Chance(chance) => write!(f, "{chance:.6}"),
            Self::Empty => Ok(()),
        }
    }
}

impl Records {
    pub(super) fn without(mut self, unwanted: &[&str]) -> Self {
        while let Some(index) = self.columns.iter().position(|column| unwanted.contains(column)) {
            self.columns.remove(index);
            self.rows.iter_mut().for_each(|row| _ = row.remove(index));
        }
        self
    }

    /// Writes a workbook, or TSV, or else CSV: one header, LF line ends, plain digits.
    pub(super) fn write(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        if format == Format::Xlsx {
            return out.write_all(&self.workbook().map_err(io::Error::other)?);
        }
        let header = self.columns.iter().map(|&name| Value::Text(name.to_owned())).collect();
        write_rows(out, format, [&header].into_iter().chain(&self.rows))
    }

    fn workbook(&self) -> Result<Vec<u8>, XlsxError> {
        let mut workbook = xlsx::Workbook::new();
        // Today's date would make the bytes of two runs differ.
        let date = xlsx::ExcelDateTime::from_ymd(2000, 1, 1)?;
        workbook.set_properties(&xlsx::DocProperties::new().set_creation_datetime(&date));
        let sheet = workbook.add_worksheet().set_freeze_panes(1, 0)?;
        let bold = xlsx::Format::new().set_bold();
        sheet.write_row_with_format(0, 0, self.columns.clone(), &bold)?;
        // The general format would show twelve digits as 1.23457E+11.
        let whole = xlsx::Format::new().set_num_format("0");
        let long = xlsx::Format::new().set_num_format("@").set_align(xlsx::FormatAlign::Right);
        for (values, row) in self.rows.iter().zip(1..) {
            for (value, col) in values.iter().zip(0..) {
                let text = value.to_string();
                match (value, text.parse::<f64>()) {
                    (Value::Count(_), _) if text.len() > SHEET_DIGITS => {
                        sheet.write_with_format(row, col, text, &long)
                    }
                    (Value::Count(_) | Value::Number(_), Ok(number)) => {
                        sheet.write_with_format(row, col, number, &whole)
                    }
                    (Value::Chance(_), Ok(chance)) => sheet.write(row, col, chance),
                    _ => sheet.write(row, col, text),
                }?;
            }
        }
        sheet.set_autofit_max_width(400).autofit();
        workbook.save_to_buffer()
    }
}

/// Writes rows of TSV, or else of CSV.
pub(super) fn write_rows<'a>(
    out: &mut dyn Write,
    format: Format,
    rows: impl IntoIterator<Item = &'a Vec<Value>>,
) -> io::Result<()> {
    // Through a buffer, since the crate's errors would hide a closed pipe.
    let mut writer = csv::WriterBuilder::new().delimiter(format.separator()).from_writer(vec![]);
    for row in rows {
        writer.write_record(row.iter().map(|value| match value {
            // A spreadsheet would run it as a formula.
            Value::Text(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => {
                format!("'{text}")
            }
            _ => value.to_string(),
        }))?;
    }
    out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
}

#[cfg(test)]
mod tests {
    use calamine::{Data, Reader, Xlsx};

    use super::*;

    #[test]
    fn text_never_becomes_a_formula_or_a_second_field() {
        let row = ["=1+1", "a,b\tc", "007"].map(|text| Value::Text(text.to_owned()));
        let records = Records { columns: vec!["a", "b", "c"], rows: vec![row.to_vec()] };
        let [csv, tsv, xlsx] = [Format::Csv, Format::Tsv, Format::Xlsx].map(|format| {
            let mut bytes = Vec::new();
            records.write(&mut bytes, format).map(|()| bytes).unwrap()
        });
        assert_eq!(csv, b"a,b,c\n'=1+1,\"a,b\tc\",007\n");
        assert_eq!(tsv, b"a\tb\tc\n'=1+1\t\"a,b\tc\"\t007\n");
        let sheets = Xlsx::new(io::Cursor::new(xlsx)).unwrap().worksheets();
        assert_eq!(sheets[0].1[1], row.map(|text| Data::String(text.to_string())));
    }
}
