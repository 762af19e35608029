//! Phone numbers, email addresses and web domains.

use celes::Country;
use email_address::{EmailAddress, Options};
use phonenumber::Mode;
use url::Url;

/// The most digits that are dialled to leave a country, or a town, and are no part of a number.
const LONGEST_PREFIX: usize = 5;
const EXTENSION_WORDS: [&str; 5] = ["", "x", "ext", "extn", "extension"];

/// As E.164, such as +442079460958, with any extension after an x.
pub(super) fn phone(cell: &str, home: Option<Country>) -> Option<String> {
    let cell = cell.to_lowercase();
    let cell = cell.trim_start_matches("tel:").trim_start();
    // The library would drop a remark such as “evenings”, or dial its letters.
    let letters: String = cell.chars().filter(|c| c.is_alphabetic()).collect();
    if !EXTENSION_WORDS.contains(&letters.as_str()) {
        return None;
    }
    let (number, extension) = cell.split_at(cell.find(char::is_alphabetic).unwrap_or(cell.len()));
    let digits = |text: &str| -> String { text.chars().filter(char::is_ascii_digit).collect() };
    let (dialled, extension) = (digits(number), digits(extension));
    let parse = |home, text: &str| phonenumber::parse(home, text).ok().filter(|n| n.is_valid());
    // Given a home country, the library strips its prefix from other countries' numbers too.
    let abroad = |digits: &str| parse(None, &format!("+{digits}"));
    let parsed = match number.trim_start_matches(['(', ' ']).starts_with('+') {
        true => abroad(&dialled),
        false => (home.and_then(|home| parse(Some(home.alpha2.parse().ok()?), &dialled)))
            .or_else(|| abroad(dialled.strip_prefix("00")?)),
    }?;
    let standard = parsed.format().mode(Mode::E164).to_string();
    (dialled.len() < standard.len() + LONGEST_PREFIX).then(|| match extension.as_str() {
        "" => standard,
        extension => format!("{standard} x{extension}"),
    })
}

/// In lower case, without `mailto:` or a name before it.
pub(super) fn email(cell: &str) -> Option<String> {
    let cell = cell.to_lowercase();
    if cell.matches('@').count() != 1 {
        return None;
    }
    let bracketed = || Some(cell.strip_suffix('>')?.rsplit_once('<')?.1);
    let address = bracketed().unwrap_or(&cell).trim_start_matches("mailto:");
    let address = address.trim().trim_end_matches(['.', ',', ';']);
    let options = Options::default().without_display_text();
    let parsed = EmailAddress::parse_with_options(address, options).ok()?;
    registered_domain(parsed.domain()).map(|_| address.to_owned())
}

/// The domain that somebody registered, from a web address or an email address.
pub(super) fn domain(cell: &str) -> Option<String> {
    if cell.contains("://") {
        return registered_domain(Url::parse(cell).ok()?.domain()?);
    }
    let address = email(cell);
    let rest = address.as_ref().and_then(|address| address.split_once('@'));
    let host = rest.map_or(cell, |(_, host)| host);
    let url = Url::parse(&format!("https://{host}")).ok()?;
    registered_domain(url.domain().filter(|_| url.username().is_empty())?)
}

fn registered_domain(host: &str) -> Option<String> {
    let domain = psl::domain(host.trim_end_matches('.').as_bytes())?;
    let text = std::str::from_utf8(domain.as_bytes()).ok()?;
    domain.suffix().is_known().then(|| text.to_owned())
}
