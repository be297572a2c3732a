//! CSV: one header, LF line ends, plain digits.

use std::io::{self, Write};

use super::records::{Records, Value};

pub(super) fn write(out: &mut dyn Write, records: &Records) -> io::Result<()> {
    // Through a buffer, since the crate's errors would hide a closed pipe.
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(&records.columns)?;
    for row in &records.rows {
        writer.write_record(row.iter().map(Value::to_string))?;
    }
    out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
}
