//! A row for each event, below one that names the fields.

use super::{Entry, Fault};
use crate::json;
use crate::source::Place;
use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use model_values::itf::MAX_STATE_BYTES;

const OPEN_QUOTE: &str = "a quoted cell of this row does not end";

pub struct Table {
    parser: Reader,
    names: Vec<String>,
    /// Of the row so far: where it starts, the text of its cells, and where each ends.
    start: Option<Place>,
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl Table {
    pub fn new(delimiter: u8) -> Self {
        let parser = ReaderBuilder::new().delimiter(delimiter).build();
        Self { parser, names: Vec::new(), start: None, text: Vec::new(), ends: Vec::new() }
    }

    /// None if the row goes on, or is no event.
    pub fn add(&mut self, line: &str, place: Place) -> Result<Option<Entry>, Fault> {
        let (place, line) = (*self.start.get_or_insert(place), format!("{line}\n"));
        let (bytes, cells) = (self.text.len(), self.ends.len());
        self.text.resize(bytes + line.len(), 0);
        self.ends.resize(cells + line.len(), 0);
        let (result, _, more_bytes, more_cells) =
            self.parser.read_record(line.as_bytes(), &mut self.text[bytes..], &mut self.ends[cells..]);
        self.text.truncate(bytes + more_bytes);
        self.ends.truncate(cells + more_cells);
        if result != ReadRecordResult::Record {
            return if self.text.len() as u64 > MAX_STATE_BYTES {
                Err((place, OPEN_QUOTE.to_owned()))
            } else {
                Ok(None)
            };
        }
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        let cell = |(start, end): (usize, &usize)| String::from_utf8_lossy(&self.text[start..*end]).trim().to_owned();
        let cells: Vec<_> = starts.zip(&self.ends).map(cell).collect();
        (self.start, self.text, self.ends) = Default::default();
        Ok(self.row(cells).map_err(|cause| (place, cause))?.map(|object| Entry { object, place }))
    }

    fn row(&mut self, cells: Vec<String>) -> Result<Option<model_values::value::Value>, String> {
        // Excel reads the delimiter from such a line.
        let is_hint = self.names.is_empty() && cells.len() > 1 && cells.concat() == "sep=";
        if is_hint || cells.iter().all(String::is_empty) || cells == self.names {
            return Ok(None);
        }
        if self.names.is_empty() {
            if let [only] = &cells[..]
                && only.contains([',', ';', '\t'])
            {
                let advice = "Set `format` to `csv`, `semicolon_csv` or `tsv`, as the file has it.";
                return Err(format!("the first row must name the fields, but it has only one cell. {advice}"));
            }
            self.names = cells;
            return Ok(None);
        }
        // A row that was cut off would look like one that says less.
        if cells.len() < self.names.len() || cells[self.names.len()..].iter().any(|cell| !cell.is_empty()) {
            let (found, wanted) = (cells.len(), self.names.len());
            return Err(format!("this row has {found} cells, but the first row, which names the fields, has {wanted}"));
        }
        let named = self.names.iter().zip(&cells).filter(|(name, cell)| !name.is_empty() || !cell.is_empty());
        let name = |name: &String| if name.is_empty() { "unnamed column".to_owned() } else { name.clone() };
        Ok(Some(json::record(named.map(|(each, cell)| (name(each), json::word(cell))).collect())))
    }

    pub fn finish(&self) -> Result<(), Fault> {
        self.start.map_or(Ok(()), |place| Err((place, OPEN_QUOTE.to_owned())))
    }
}
