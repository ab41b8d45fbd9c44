//! A file's text, a window at a time, whether or not it is compressed.

use crate::source::{Place, Source};
use diagnostics::Diagnostic;
use flate2::bufread::MultiGzDecoder;
use model_values::itf::MAX_STATE_BYTES;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

const WINDOW_BYTES: usize = 64 << 10;

/// The bytes of a file, or of what gzip or zstd compressed into it.
pub fn uncompressed(path: &Path) -> io::Result<Box<dyn BufRead>> {
    let mut file = BufReader::with_capacity(WINDOW_BYTES, File::open(path)?);
    Ok(match file.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(BufReader::new(MultiGzDecoder::new(file))),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Box::new(BufReader::new(Frames { file: Some(file), frame: None }))
        }
        _ => Box::new(file),
    })
}

/// The library's decoder stops after one frame, and a log that was appended to has several.
struct Frames {
    /// Between two frames.
    file: Option<BufReader<File>>,
    frame: Option<StreamingDecoder<BufReader<File>, FrameDecoder>>,
}

impl Frames {
    fn start_frame(&mut self, mut file: BufReader<File>) -> io::Result<()> {
        while !file.fill_buf()?.is_empty() {
            let start = io::Seek::stream_position(&mut file)?;
            match FrameDecoder::new().init(&mut file) {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                    file.seek_relative(length.into())?
                }
                _ => {
                    io::Seek::seek(&mut file, io::SeekFrom::Start(start))?;
                    self.frame = Some(StreamingDecoder::new(file).map_err(io::Error::other)?);
                    break;
                }
            }
        }
        Ok(())
    }
}

impl Read for Frames {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(file) = self.file.take() {
                self.start_frame(file)?;
            }
            let Some(frame) = &mut self.frame else { return Ok(0) };
            let read = frame.read(buffer)?;
            let Some((file, decoder)) = self.frame.take_if(|_| read == 0).map(StreamingDecoder::into_parts) else {
                return Ok(read);
            };
            if decoder.get_checksum_from_data().is_some_and(|sum| Some(sum) != decoder.get_calculated_checksum()) {
                return Err(io::Error::other("its checksum is wrong"));
            }
            self.file = Some(file);
        }
    }
}

/// Bytes that are not UTF-8 become U+FFFD, which matters only in a field that is read.
pub struct Text<'a> {
    pub source: &'a Source,
    /// Where [`Text::rest`] starts.
    pub place: Place,
    input: Box<dyn BufRead>,
    window: String,
    at: usize,
}

impl<'a> Text<'a> {
    pub fn open(source: &'a Source) -> Result<Self, Diagnostic> {
        let unreadable = |error| source.error(Place::START, format!("cannot read this file: {error}"));
        let mut input = uncompressed(&source.path).map_err(unreadable)?;
        match input.fill_buf().map_err(unreadable)? {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                return Err(source.error(Place::START, "the file is in UTF-16. Save it as UTF-8."));
            }
            [0xef, 0xbb, 0xbf, ..] => input.consume(3),
            _ => {}
        }
        Ok(Self { source, place: Place::START, input, window: String::new(), at: 0 })
    }

    /// As much of what is left as the window holds.
    pub fn rest(&self) -> &str {
        &self.window[self.at..]
    }

    pub fn advance(&mut self, bytes: usize) {
        self.place = self.place.after(&self.rest()[..bytes]);
        self.at += bytes;
    }

    /// At least doubles [`Text::rest`], so that parsing it again stays linear. False at the end of the file.
    pub fn extend(&mut self) -> Result<bool, Diagnostic> {
        self.window.drain(..std::mem::take(&mut self.at));
        if self.window.len() as u64 > MAX_STATE_BYTES {
            let cause = format!("this line or object is longer than the limit of {} MiB", MAX_STATE_BYTES >> 20);
            return Err(self.source.error(self.place, cause));
        }
        let mut bytes = Vec::new();
        let read = self.read(self.window.len().max(WINDOW_BYTES), &mut bytes);
        self.window += &String::from_utf8_lossy(&bytes);
        let fault = |error| format!("the file is damaged or cut off here: {error}");
        read.map_err(|error| self.source.error(self.place.after(&self.window), fault(error)))?;
        Ok(!bytes.is_empty())
    }

    fn read(&mut self, count: usize, bytes: &mut Vec<u8>) -> io::Result<()> {
        self.input.by_ref().take(count as u64).read_to_end(bytes)?;
        // To the end of a character.
        for _ in 0..3 {
            let [byte @ 0x80..0xc0, ..] = *self.input.fill_buf()? else { break };
            bytes.push(byte);
            self.input.consume(1);
        }
        Ok(())
    }

    /// Puts the next line, without its end, in `line`. Returns its place.
    pub fn read_line(&mut self, line: &mut String) -> Result<Option<Place>, Diagnostic> {
        let length = loop {
            match self.rest().find('\n') {
                Some(end) => break end + 1,
                None if self.extend()? => {}
                None => break self.rest().len(),
            }
        };
        let place = self.place;
        line.clear();
        // Joined files may have a byte-order mark in the middle.
        *line += self.rest()[..length].trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
        self.advance(length);
        Ok((length > 0).then_some(place))
    }
}
