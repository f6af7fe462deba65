//! Reads the lines of a stream of any length, in bounded memory.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use sandtable_core::{Diagnostic, limits};

use super::{size, text};

pub struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    /// How to read a line that is not valid UTF-8. If the stream's encoding is known, this is UTF-8, which refuses
    /// the line. Otherwise it is guessed from the first such line.
    encoding: Option<&'static Encoding>,
    number: usize,
    /// Whether the last line ended with CR, so that an LF which follows is part of that line end.
    after_cr: bool,
}

pub struct Line {
    /// From 1.
    pub number: usize,
    pub text: Result<String, Diagnostic>,
}

impl<'a> Lines<'a> {
    pub fn new(mut stream: impl Read + 'a, asked: Option<&'static Encoding>) -> io::Result<Self> {
        let mut start = vec![0; 1024];
        let mut length = 0;
        // A pipe may give less than a whole byte-order mark.
        while length < 4 {
            match stream.read(&mut start[length..])? {
                0 => break,
                more => length += more,
            }
        }
        start.truncate(length);
        text::refuse_known_binary(&start).map_err(|syntax_error| io::Error::other(syntax_error.diagnostic))?;
        let encoding = text::encoding_from_start(&start, asked);
        let stream = io::Cursor::new(start).chain(stream);
        let stream: Box<dyn Read> = match encoding.filter(|&encoding| encoding != UTF_8) {
            Some(encoding) => Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(stream)),
            None => Box::new(stream),
        };
        let reader = BufReader::with_capacity(1 << 20, stream);
        Ok(Self { reader, encoding: encoding.and(Some(UTF_8)), number: 0, after_cr: false })
    }

    /// The encoding, if it had to be guessed.
    pub fn guess(&self) -> Option<&'static Encoding> {
        self.encoding.filter(|&encoding| encoding != UTF_8)
    }

    /// The next lines that are not blank, or none at the end of the stream. It returns early rather than wait for more
    /// input, so that another program can write one line and read the answer.
    pub fn block(&mut self, most_lines: usize, most_bytes: usize) -> io::Result<Vec<Line>> {
        let (mut lines, mut bytes, mut raw) = (Vec::new(), 0, Vec::new());
        while lines.len() < most_lines && bytes < most_bytes {
            if !lines.is_empty() && self.reader.buffer().trim_ascii_start().is_empty() || !self.read_line(&mut raw)? {
                break;
            }
            self.number += 1;

            let text = self.decode(&raw);
            if !text.as_ref().is_ok_and(|text| text.trim().is_empty()) {
                bytes += raw.len();
                lines.push(Line { number: self.number, text });
            }
        }
        Ok(lines)
    }

    /// Reads up to LF, CR or CRLF, and keeps no more than one byte over the limit. It returns false at the end.
    fn read_line(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        line.clear();
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                return Ok(!line.is_empty());
            }
            if std::mem::take(&mut self.after_cr) && buffer[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(buffer.len());
            line.extend(&buffer[..length.min(limits::SCENARIO_BYTES + 1 - line.len())]);
            self.after_cr = buffer.get(length) == Some(&b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(true);
            }
        }
    }

    fn decode(&mut self, line: &[u8]) -> Result<String, Diagnostic> {
        if line.len() > limits::SCENARIO_BYTES {
            return Err(size::too_long("line", limits::SCENARIO_BYTES));
        }
        let encoding = if str::from_utf8(line).is_ok() { Some(UTF_8) } else { self.encoding };
        let decoded = match text::decode(line, encoding) {
            // The encoding was guessed from a few bytes of an earlier line, so guess again if this one does not fit.
            Err(_) if self.guess().is_some() => text::decode(line, None),
            decoded => decoded,
        };
        let decoded = decoded.map_err(|syntax_error| syntax_error.diagnostic)?;
        self.encoding = self.encoding.or(decoded.guess);
        Ok(decoded.text)
    }
}
