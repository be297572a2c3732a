//! Bytes into text: UTF-8, or UTF-16 with a BOM, up to a limit.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The most bytes in one input, or in one line of a stream.
pub const LIMIT: u64 = 64 << 20;

/// The error for an input past [`LIMIT`].
pub fn too_long(what: &str) -> io::Error {
    io::Error::other(format!("{what} is longer than the limit of {} MiB", LIMIT >> 20))
}

/// All of `source`. Bytes that are no text become U+FFFD, which the readers point out.
pub fn read_text(source: impl Read) -> io::Result<String> {
    let (mut limited, mut bytes) = (source.take(LIMIT + 1), Vec::new());
    decoded(&mut limited).read_to_end(&mut bytes)?;
    if limited.limit() == 0 { Err(too_long("the input")) } else { Ok(into_text(bytes)) }
}

fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into())
}

fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// A stream of any length, as blocks of whole lines. A block is given as soon as it has come, so
/// someone typing gets an answer to each line.
pub struct Blocks<'a> {
    source: BufReader<Box<dyn Read + 'a>>,
    /// Whether the last block ended with a CR, whose LF may be still to come.
    after_return: bool,
}

impl<'a> Blocks<'a> {
    /// Waits for the first bytes of `source`, which tell its encoding.
    pub fn new(source: impl Read + 'a) -> io::Result<Self> {
        let source: Box<dyn Read + 'a> = Box::new(decoded(source));
        let mut source = BufReader::with_capacity(1 << 20, source);
        source.fill_buf()?;
        Ok(Self { source, after_return: false })
    }

    fn read(&mut self) -> io::Result<Option<String>> {
        let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let mut block: Vec<u8> = Vec::new();
        while !block.last().is_some_and(is_line_end) {
            let come = self.source.fill_buf()?;
            let first_end = come.iter().position(is_line_end);
            if come.is_empty() {
                break;
            } else if (block.len() + first_end.unwrap_or(come.len())) as u64 > LIMIT {
                return Err(too_long("a line"));
            }
            let skipped = usize::from(std::mem::take(&mut self.after_return) && come[0] == b'\n');
            let taken = come.iter().rposition(is_line_end).map_or(come.len(), |end| end + 1);
            block.extend_from_slice(&come[skipped..taken]);
            self.source.consume(taken);
        }
        self.after_return = block.last() == Some(&b'\r');
        let has_returns = block.contains(&b'\r');
        let text = Some(into_text(block)).filter(|text| !text.is_empty());
        Ok(if has_returns {
            text.map(|t| t.replace("\r\n", "\n").replace('\r', "\n"))
        } else {
            text
        })
    }
}

impl Iterator for Blocks<'_> {
    type Item = io::Result<String>;

    /// The next block, with LF for every line end.
    fn next(&mut self) -> Option<io::Result<String>> {
        self.read().transpose()
    }
}
