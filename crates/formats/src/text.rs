//! Turns bytes into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, EUC_KR, Encoding, REPLACEMENT, UTF_8, UTF_16BE, UTF_16LE};
use sandtable_core::Diagnostic;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::SyntaxError;
use super::location::line_at;

pub struct Decoded {
    /// With LF line ends and no byte-order mark.
    pub text: String,
    /// The encoding, if it had to be guessed.
    pub guess: Option<&'static Encoding>,
}

/// The encoding that a user names, by any label of the Encoding Standard or by its Windows code page.
pub fn encoding(name: &str) -> Result<&'static Encoding, String> {
    let name = name.trim().to_ascii_lowercase();
    let label = match name.replace(['-', '_'], "").as_str() {
        "cp949" | "ms949" | "949" | "uhc" | "euckr" => "euc-kr",
        "cp932" | "932" | "shiftjis" => "shift_jis",
        "cp936" | "936" => "gbk",
        "cp950" | "950" => "big5",
        "ansi" | "1252" | "latin1" => "windows-1252",
        "macroman" => "macintosh",
        "utf8sig" | "utf8bom" => "utf-8",
        "utf16" | "utf16le" => "utf-16le",
        "utf16be" => "utf-16be",
        _ => &name,
    };
    let known = Encoding::for_label(label.as_bytes()).filter(|&encoding| encoding != REPLACEMENT);
    known.ok_or_else(|| "write an encoding such as utf-8, utf-16, windows-1252, cp949 or shift_jis".to_owned())
}

/// What to tell the user about a guess.
pub fn guess_note(guess: &'static Encoding) -> Diagnostic {
    let name = if guess == EUC_KR { "CP949 (EUC-KR)" } else { guess.name() };
    Diagnostic::new(format!("not UTF-8, so read as {name}, which is a guess"))
        .advise("if names look wrong, give the encoding")
        .see("encoding")
}

/// Reads text in the encoding that a byte-order mark names, else in the `asked` one, else as UTF-16 or UTF-8 if it is
/// either. Anything else is read in the encoding that the detector guesses.
pub fn decode(bytes: &[u8], asked: Option<&'static Encoding>) -> Result<Decoded, SyntaxError> {
    refuse_known_binary(bytes)?;
    let known = known_encoding(bytes, asked);
    if !known.is_some_and(|encoding| encoding == UTF_16LE || encoding == UTF_16BE) {
        refuse_controls(bytes)?;
    }
    let encoding = known.unwrap_or_else(|| guess(bytes));
    let text = strictly(bytes, encoding)?;
    refuse_controls(text.as_bytes())?;
    // DOS ends a file with Ctrl-Z, and a file that was saved twice may have two byte-order marks.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let text = if text.contains('\r') { unix_line_ends(text) } else { text.to_owned() };
    // macOS may save an accented letter, or a Korean syllable, as several characters.
    let text = if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() };
    Ok(Decoded { text, guess: known.is_none().then_some(encoding) })
}

/// The text with its line ends and accents unchanged, and its encoding, so that part of it can be written back.
pub(super) fn decode_exactly(
    bytes: &[u8],
    asked: Option<&'static Encoding>,
) -> Result<(String, &'static Encoding), SyntaxError> {
    let encoding = known_encoding(bytes, asked).unwrap_or_else(|| guess(bytes));
    Ok((strictly(bytes, encoding)?, encoding))
}

/// The byte order of UTF-16 that has no byte-order mark, or `None` if these bytes do not start such a text.
///
/// Our files are mostly ASCII, and in UTF-16 each ASCII character has a zero byte on one side.
pub fn unmarked_utf16(start: &[u8]) -> Option<&'static Encoding> {
    let pairs = start.as_chunks::<2>().0.iter().take(512);
    let is_mostly_ascii = |read: fn([u8; 2]) -> u16| {
        2 * pairs.clone().filter(|&&pair| matches!(read(pair), 0x09..=0x0d | 0x20..=0x7e)).count() > pairs.len()
    };
    let orders = [(UTF_16LE, u16::from_le_bytes as fn(_) -> _), (UTF_16BE, u16::from_be_bytes)];
    orders.into_iter().find(|&(_, read)| is_mostly_ascii(read)).map(|(encoding, _)| encoding)
}

/// The encoding, if the user or the start of a file settles it.
pub(super) fn encoding_from_start(start: &[u8], asked: Option<&'static Encoding>) -> Option<&'static Encoding> {
    Encoding::for_bom(start).map(|(encoding, _)| encoding).or(asked).or_else(|| unmarked_utf16(start))
}

fn known_encoding(bytes: &[u8], asked: Option<&'static Encoding>) -> Option<&'static Encoding> {
    encoding_from_start(bytes, asked).or_else(|| str::from_utf8(bytes).is_ok().then_some(UTF_8))
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // The detector passes over leading ASCII quickly, but would take seconds over megabytes of anything else.
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + (1 << 16));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Deny)
}

/// Python's `csv` module on Windows writes CR CR LF.
fn unix_line_ends(text: &str) -> String {
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// Decodes without replacing anything, so that a byte which the encoding does not have is an error.
fn strictly(bytes: &[u8], encoding: &'static Encoding) -> Result<String, SyntaxError> {
    let mut decoder = encoding.new_decoder_with_bom_removal();
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or(0));
    match decoder.decode_to_string_without_replacement(bytes, &mut text, true) {
        (DecoderResult::InputEmpty, _) => Ok(text),
        _ => Err(SyntaxError::new(
            line_at(text.as_bytes(), text.len()),
            format!("the text is not valid {}", encoding.name()),
            "save the file as UTF-8, or name its encoding",
        )
        .see("encoding")),
    }
}

pub(super) fn refuse_known_binary(bytes: &[u8]) -> Result<(), SyntaxError> {
    let (what, advice) = match bytes {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            ("a binary workbook or archive, not text", "in a spreadsheet, save it as CSV")
        }
        [0x1f, 0x8b, ..] => ("compressed binary data, not text", "unpack it first"),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => ("UTF-32, which reads as binary", "save it as UTF-8"),
        _ if bytes.starts_with(b"{\\rtf") => ("rich text", "save it as plain text"),
        _ => return Ok(()),
    };
    Err(SyntaxError::new(1, format!("the file is {what}"), advice))
}

fn refuse_controls(bytes: &[u8]) -> Result<(), SyntaxError> {
    match bytes.iter().position(|&byte| byte < b'\t') {
        Some(at) => Err(SyntaxError::new(
            line_at(bytes, at),
            format!("the file is binary, not text: it has the byte {:#04x}", bytes[at]),
            "give a TOML, JSON or CSV file",
        )),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1252};

    use super::*;

    #[test]
    fn an_older_encoding_is_guessed_unless_it_is_given() {
        for (encoding, text) in [
            (WINDOWS_1252, "Einheit,LP\nSpäher,40\nBogenschütze,35\nGroßer Bär,90\n"),
            (EUC_KR, "이름,체력\n해병,40\n기사,100\n궁수,35\n창병,55\n"),
            (SHIFT_JIS, "名前,体力\n騎士,100\n弓兵,35\nドラゴン,400\n"),
        ] {
            for (asked, guess) in [(None, Some(encoding)), (Some(encoding), None)] {
                let decoded = decode(&encoding.encode(text).0, asked).unwrap();
                assert_eq!((decoded.text.as_str(), decoded.guess), (text, guess));
            }
        }
    }
}
