//! Bytes to text, whatever saved them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, EUC_KR, Encoding, REPLACEMENT, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{SyntaxError, line_at};

pub struct Decoded {
    /// With LF line ends and no byte-order mark.
    pub text: String,
    /// The encoding, if it had to be guessed.
    pub guess: Option<&'static Encoding>,
}

/// Parses `--encoding`: any label of the Encoding Standard, or a Windows code page.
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
pub fn guess_note(guess: &'static Encoding) -> String {
    let name = if guess == EUC_KR { "CP949 (EUC-KR)" } else { guess.name() };
    format!("not UTF-8, so read as {name}, which is a guess; if names look wrong, give --encoding")
}

/// A byte-order mark decides, then `asked`, then UTF-16's zero bytes, then UTF-8. Only the rest is guessed.
pub fn decode(bytes: &[u8], asked: Option<&'static Encoding>) -> Result<Decoded, SyntaxError> {
    refuse_known_binary(bytes)?;
    let certain = known_encoding(bytes, asked);
    if !certain.is_some_and(|encoding| encoding == UTF_16LE || encoding == UTF_16BE) {
        refuse_controls(bytes)?;
    }
    let encoding = certain.unwrap_or_else(|| guess(bytes));
    let text = strictly(bytes, encoding)?;
    refuse_controls(text.as_bytes())?;
    // DOS ends a file with Ctrl-Z, and a file saved twice may have two marks.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let text = if text.contains('\r') { unix_line_ends(text) } else { text.to_owned() };
    // macOS may save an accent, or a Korean syllable, in pieces.
    let text = if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() };
    Ok(Decoded { text, guess: certain.is_none().then_some(encoding) })
}

/// The text with its own line ends and accents, and its encoding, for whoever will write part of it back.
pub(super) fn decode_exactly(
    bytes: &[u8],
    asked: Option<&'static Encoding>,
) -> Result<(String, &'static Encoding), SyntaxError> {
    let encoding = known_encoding(bytes, asked).unwrap_or_else(|| guess(bytes));
    Ok((strictly(bytes, encoding)?, encoding))
}

fn known_encoding(bytes: &[u8], asked: Option<&'static Encoding>) -> Option<&'static Encoding> {
    certain_encoding(bytes, asked).or_else(|| reads_as_utf8(bytes).then_some(UTF_8))
}

/// Python's `csv` module on Windows writes CR CR LF.
fn unix_line_ends(text: &str) -> String {
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// The encoding, if the start of a file or the user settles it.
pub(super) fn certain_encoding(start: &[u8], asked: Option<&'static Encoding>) -> Option<&'static Encoding> {
    let pairs = start.as_chunks::<2>().0.iter().take(512);
    let mostly_ascii = |text: usize| {
        let ascii = |pair: &&[u8; 2]| pair[1 - text] == 0 && matches!(pair[text], b'\t'..=b'\r' | b' '..=b'~');
        2 * pairs.clone().filter(ascii).count() > pairs.len()
    };
    let unmarked = || mostly_ascii(0).then_some(UTF_16LE).or(mostly_ascii(1).then_some(UTF_16BE));
    Encoding::for_bom(start).map(|(encoding, _)| encoding).or(asked).or_else(unmarked)
}

/// True also of UTF-8 with a stray byte, which is an error and no other encoding.
fn reads_as_utf8(bytes: &[u8]) -> bool {
    let bad: usize = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    let good = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).filter(|c| !c.is_ascii());
    bad == 0 || good.count() > 3 * bad
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    const SAMPLE: usize = 1 << 16;
    const ENOUGH_TO_DETECT: usize = 64;
    let first = bytes.iter().position(|byte| !byte.is_ascii()).unwrap_or(0).saturating_sub(16);
    let sample = &bytes[first..bytes.len().min(first + SAMPLE)];
    let runs = sample.split(u8::is_ascii).filter(|run| !run.is_empty());
    // A detector is wrong more often than right on a name or two, so the two commonest cases are known by sight.
    if runs.clone().map(<[u8]>::len).sum::<usize>() < ENOUGH_TO_DETECT {
        let hangul = |run: &[u8]| run.chunks(2).all(|pair| matches!(pair, [0xb0..=0xc8, 0xa1..=0xfe]));
        let accents = |run: &[u8]| run.len() <= 2 && !run.iter().any(|byte| matches!(byte, 0x81..=0x83 | 0x88..=0x90));
        if runs.clone().all(hangul) {
            return EUC_KR;
        } else if runs.clone().all(accents) {
            return WINDOWS_1252;
        }
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, first + SAMPLE >= bytes.len());
    detector.guess(None, Utf8Detection::Deny)
}

fn strictly(bytes: &[u8], encoding: &'static Encoding) -> Result<String, SyntaxError> {
    let mut decoder = encoding.new_decoder_with_bom_removal();
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or(0));
    match decoder.decode_to_string_without_replacement(bytes, &mut text, true) {
        (DecoderResult::InputEmpty, _) => Ok(text),
        _ => Err(SyntaxError::new(
            line_at(text.as_bytes(), text.len()),
            format!("the text is not valid {}", encoding.name()),
            "save the file as UTF-8, or name its encoding with --encoding",
        )),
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
