//! The formats, and which of them a file's name promises.

use std::path::Path;

use itertools::Itertools;
use strum::VariantArray;

use crate::board::Board;
use crate::run::error::{Error, invalid};

/// Extensions that promise text, and no format in particular.
const PLAIN: &str = "txt out log dat data tmp temp bak old new lst ans sol tour tours";

/// An extension with a digit is a label, as in `tours.6x6` and `run.2`, unless it is one of these.
const KINDS_WITH_DIGITS: &str = "7z bz2 lz4 db3 sqlite3 h5 hdf5 json5 jp2 mp3 mp4 m4v g6 ps1";

/// A way to write an answer. Its word is also the extension of its files.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    VariantArray,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Format {
    /// Aligned columns and sentences, for a terminal
    Table,
    /// A line for each route or verdict
    Text,
    /// The board, with each square's step
    Grid,
    /// The number of moves, then `(1 1)->(3 2)->(5 1)`
    Arrows,
    /// A header, and a line for each row
    Csv,
    /// The rows of CSV, with tabs
    Tsv,
    /// The rows of CSV as a workbook, which keeps every digit
    Xlsx,
    /// A term on each line, for the OEIS
    Bfile,
    /// One object
    Json,
    /// An object on each line
    Jsonl,
    /// A picture
    Svg,
    /// A replay for a browser
    #[strum(to_string = "html", serialize = "htm")]
    Html,
}

impl Format {
    /// The format that a file's extension names, in any letter case. A name that promises none in
    /// particular, such as `tours` or `tours.txt`, is [`Format::Text`]. Any other kind of file is refused.
    pub fn of_path(path: &Path) -> Result<Self, Error> {
        Ok(Self::promised(path, Self::VARIANTS)?.unwrap_or(Self::Text))
    }

    /// Which of an answer's `formats` goes into a file: the one that its extension names, or else
    /// the one that was `asked` for, or else the first.
    ///
    /// ```
    /// use destrier::report::{COUNT_FORMATS, Format};
    ///
    /// let format = |name: &str| Format::for_file(name.as_ref(), None, COUNT_FORMATS).ok();
    /// assert_eq!(["a.XLSX", "a.txt", "a.png"].map(format), [Some(Format::Xlsx), Some(Format::Table), None]);
    /// ```
    pub fn for_file(path: &Path, asked: Option<Self>, formats: &[Self]) -> Result<Self, Error> {
        match (Self::promised(path, formats)?, asked) {
            (Some(named), Some(asked)) if named != asked => {
                Err(invalid!("its name says {named}, not {asked}: leave out --format"))
            }
            (None, Some(Self::Xlsx)) if path.extension().is_some() => {
                Err(invalid!("its name promises text: end a workbook's name in .xlsx"))
            }
            (named, _) => Ok(named.or(asked).unwrap_or(formats[0])),
        }
    }

    fn promised(path: &Path, formats: &[Self]) -> Result<Option<Self>, Error> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_among = |list: &str| list.split(' ').contains(&&*extension);
        let is_label = extension.contains(char::is_numeric) && !is_among(KINDS_WITH_DIGITS);
        match extension.parse() {
            Ok(format) if formats.contains(&format) => Ok(Some(format)),
            _ if extension.is_empty() || is_label || is_among(PLAIN) => Ok(None),
            _ => Err(invalid!(
                "there is no {extension} format here: end the name in .{}, or .txt",
                formats.iter().join(", .")
            )),
        }
    }

    /// Whether it is a picture or a page, which has room for one answer only.
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Svg | Self::Html)
    }

    /// Whether it shows squares by their rows and columns, which a graph has not.
    pub fn needs_grid(self) -> bool {
        self.is_picture() || matches!(self, Self::Grid | Self::Arrows)
    }

    /// Whether an answer about `board` can have it.
    pub fn suits(self, board: &Board) -> bool {
        !(board.is_graph() && self.needs_grid())
    }

    /// What stands between the fields of CSV or TSV.
    pub(super) fn separator(self) -> u8 {
        if self == Self::Tsv { b'\t' } else { b',' }
    }
}
