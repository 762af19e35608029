//! Bytes to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use polars_buffer::Buffer;
use reins_script::{Oddity, Problem};

use crate::found::Notice;
use crate::limits;
use crate::message::bad_file;
use crate::options::ReadOptions;
use crate::utf8::Utf8;

/// How much the detector sees, from the first byte that is not ASCII.
const EVIDENCE: usize = 1 << 18;

pub struct Decoded {
    pub text: Utf8,
    pub encoding: &'static Encoding,
    pub notice: Option<Notice>,
}

pub fn decode(bytes: &Buffer<u8>, options: &ReadOptions) -> Result<Decoded, Problem> {
    // Programs from the days of DOS end a file with Ctrl-Z.
    let is_marked = bytes.ends_with(b"\n\x1a") && !bytes.starts_with(b"\xfe\xff");
    let bytes = &bytes.clone().sliced(..bytes.len() - usize::from(is_marked));
    let named = |label: &String| {
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            bad_file(format!(
                "“{label}” is not an encoding. Try utf-8, utf-16le or windows-1252."
            ))
        })
    };
    let chosen = options.encoding.as_ref().map(named).transpose()?;
    // UTF-8 is kept where it lies, so that cells can point into it.
    if chosen.is_none_or(|encoding| encoding == UTF_8)
        && let Some(text) = Utf8::new(bytes)
    {
        return Ok(Decoded {
            text,
            encoding: UTF_8,
            notice: None,
        });
    }
    let (text, encoding, is_damaged) = chosen
        .unwrap_or_else(|| guess_encoding(bytes))
        .decode(bytes);
    limits::check_bytes(text.len() as u64)?;
    let notice = if is_damaged {
        let line = text
            .split('\u{fffd}')
            .next()
            .unwrap_or_default()
            .matches('\n')
            .count()
            + 1;
        Some(format!(
            "Some bytes are not valid {}, first on line {line}, and are shown as �. Another encoding may fit.",
            encoding.name()
        ))
    } else {
        let is_guess = chosen.is_none() && Encoding::for_bom(bytes).is_none();
        is_guess.then(|| format!("The file is not UTF-8, and was read as {}. If letters look wrong, choose another encoding.", encoding.name()))
    };
    let offer = |notice: Notice| match chosen.is_none()
        && encoding.is_single_byte()
        && encoding != WINDOWS_1252
    {
        true => notice.offering(
            "Read it as Western European",
            options.with(|options| options.encoding = Some("windows-1252".into())),
        ),
        false => notice,
    };
    Ok(Decoded {
        text: text.into_owned().into(),
        encoding,
        notice: notice.map(Notice::new).map(offer).map(|notice| Notice {
            oddity: is_damaged.then_some((Oddity::DamagedText, 1)),
            ..notice
        }),
    })
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let end = bytes
        .len()
        .min(Encoding::ascii_valid_up_to(bytes) + EVIDENCE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The no-break spaces of `1 234,50 €` say nothing of the language, but would pass for letters.
    let mut evidence = bytes[..end].to_vec();
    for at in (1..end).filter(|at| bytes[*at] == 0xa0 && bytes[at - 1].is_ascii_digit()) {
        evidence[at] = b' ';
    }
    detector.feed(&evidence, end == bytes.len());
    // A Western hint keeps a lone `£` from being read as `Ł`. It would also rule out Polish or Turkish
    // words, so it is given only where no word has an accent.
    let is_in_word = |pair: &[u8]| !pair[0].is_ascii() && pair[1].is_ascii_alphabetic();
    let region = (!evidence.windows(2).any(is_in_word)).then_some(b"uk".as_slice());
    detector.guess(region, Utf8Detection::Deny)
}
