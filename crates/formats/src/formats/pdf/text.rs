//! The text of a PDF's pages, as lines of pieces that stand apart.

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::kurbo::{BezPath, Point, Rect};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, SoftMask, TransformExt, interpret_page,
};
use unicode_normalization::UnicodeNormalization;

/// Gaps, in the height of the letters: one that parts words, and one that parts cells whatever is in it.
const WORD_GAP: f64 = 0.17;
const CELL_GAP: f64 = 0.6;

#[derive(Clone)]
pub struct Piece {
    pub left: f64,
    pub right: f64,
    pub text: String,
}

pub struct Line {
    pub page: usize,
    /// From the top of the page.
    pub y: f64,
    pub size: f64,
    pub pieces: Vec<Piece>,
}

struct Letter {
    piece: Piece,
    y: f64,
    size: f64,
    /// The first of those that were drawn together.
    starts_run: bool,
}

#[derive(Default)]
struct Letters(Vec<Letter>);

impl Device<'_> for Letters {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, _: &DrawMode) {
        for (at, glyph) in run.glyphs().iter().enumerate() {
            let width = match &**glyph {
                Glyph::Outline(it) => it.advance_width(),
                Glyph::Type3(it) => it.advance_width(),
            };
            let place = |x: f64, y: f64| props.transform * glyph.transform() * Point::new(x, y);
            let (start, end, top) = (
                place(0.0, 0.0),
                place(width.map_or(500.0, f64::from), 0.0),
                place(0.0, 1000.0),
            );
            let text = match glyph.as_unicode() {
                Some(BfString::Char(letter)) => letter.to_string(),
                Some(BfString::String(letters)) => letters,
                None => "\u{fffd}".to_owned(),
            };
            // Letters that were joined in print, such as “ﬁ”, must match what people type.
            let text = match text.contains(|letter| ('\u{fb00}'..='\u{fb06}').contains(&letter)) {
                true => text.nfkc().collect(),
                false => text,
            };
            // Text at an angle is a stamp or a note in the margin.
            if end.x >= start.x && (end.y - start.y).abs() <= 0.05 * (end.x - start.x) {
                self.0.push(Letter {
                    piece: Piece {
                        left: start.x,
                        right: end.x,
                        text,
                    },
                    y: start.y,
                    size: (top.y - start.y).abs(),
                    starts_run: at == 0,
                });
            }
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'_>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'_>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }
    fn draw_image(&mut self, _: Image<'_, '_>, _: ImageDrawProps<'_>) {}
    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
}

/// Where a document writes its spaces, a small gap without one parts two cells.
fn to_pieces(letters: &[Letter], writes_spaces: bool) -> Vec<Piece> {
    let (mut pieces, mut has_space, mut last_left) = (Vec::<Piece>::new(), false, f64::MIN);
    for Letter {
        piece,
        size,
        starts_run,
        ..
    } in letters
    {
        if piece.text.trim().is_empty() {
            has_space = true;
            continue;
        }
        let gap = pieces
            .last()
            .map_or(f64::MAX, |last| (piece.left - last.right) / size);
        // A page of figures has few spaces, and draws each figure by itself.
        let goes_on = |last: &&mut Piece| {
            let is_figure =
                || last.text.contains(char::is_numeric) && !last.text.contains(char::is_alphabetic);
            let is_word_gap = || has_space || !(writes_spaces || *starts_run && is_figure());
            gap < WORD_GAP || gap < CELL_GAP && is_word_gap()
        };
        match pieces.last_mut().filter(goes_on) {
            // Bold may be the same letter twice.
            Some(last)
                if piece.left - last_left < 0.1 * size && last.text.ends_with(&piece.text) => {}
            Some(last) => {
                last.text
                    .extend((has_space || gap >= WORD_GAP).then_some(' '));
                last.text += &piece.text;
                last.right = piece.right.max(last.right);
            }
            None => pieces.push(piece.clone()),
        }
        (has_space, last_left) = (false, piece.left);
    }
    pieces
}

pub fn read_lines(pdf: &Pdf) -> Vec<Line> {
    let (cache, mut lines) = (InterpreterCache::new(), Vec::new());
    for (number, page) in pdf.pages().iter().enumerate() {
        reins_table::interrupt::check();
        let ((width, height), mut letters) = (page.render_dimensions(), Letters::default());
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let mut context = Context::new(
            page.initial_transform(true).to_kurbo(),
            bounds,
            &cache,
            pdf.xref(),
            InterpreterSettings::default(),
        );
        interpret_page(page, &mut context, &mut letters);
        let writes_spaces =
            letters.0.iter().filter(|it| it.piece.text == " ").count() * 100 > letters.0.len();
        letters.0.sort_by(|a, b| a.y.total_cmp(&b.y));
        for own in letters
            .0
            .chunk_by_mut(|a, b| b.y - a.y < 0.3 * a.size.min(b.size))
        {
            own.sort_by(|a, b| a.piece.left.total_cmp(&b.piece.left));
            let pieces = to_pieces(own, writes_spaces);
            lines.extend((!pieces.is_empty()).then(|| Line {
                page: number,
                y: own[0].y,
                size: own[0].size,
                pieces,
            }));
        }
    }
    lines
}
