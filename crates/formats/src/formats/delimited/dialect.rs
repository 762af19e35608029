//! How a file separates and quotes its cells.

#[derive(Debug, Clone, PartialEq)]
pub struct Dialect {
    /// Empty for a file of one column.
    pub delimiter: String,
    /// Spaces after the delimiter belong to it.
    pub is_padded: bool,
    pub quote: Option<u8>,
    pub has_backslashes: bool,
}

impl Dialect {
    pub fn separated_by(delimiter: &str) -> Dialect {
        Dialect {
            delimiter: delimiter.to_owned(),
            is_padded: delimiter == " ",
            quote: Some(b'"'),
            has_backslashes: false,
        }
    }

    pub fn plain_delimiter(&self) -> Option<u8> {
        match self.delimiter.as_bytes() {
            [byte] if !self.is_padded => Some(*byte),
            _ => None,
        }
    }

    /// Whether runs of spaces separate the cells.
    pub fn is_aligned(&self) -> bool {
        self.delimiter == " "
    }

    pub fn unescape(&self, cell: &str) -> String {
        let quote = char::from(self.quote.unwrap_or(b'"'));
        let mut text = String::with_capacity(cell.len());
        let mut letters = cell.chars().peekable();
        while let Some(letter) = letters.next() {
            let is_slash = self.has_backslashes && letter == '\\';
            let escaped = letters.next_if(|next| {
                (letter == quote || is_slash) && *next == quote || is_slash && *next == '\\'
            });
            text.push(escaped.unwrap_or(letter));
        }
        text
    }
}
