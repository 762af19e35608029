//! XML as a tree. No entity is expanded but XML's own five, so a file can reach nothing outside itself.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use reins_script::Problem;

use crate::limits::{MOST_NESTING, too_large};
use crate::message::bad_file;

#[derive(Default)]
pub struct Element {
    /// Without its namespace.
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    /// How much of its parent's text comes before it.
    offset: usize,
}

fn damaged(error: impl std::fmt::Display) -> Problem {
    bad_file(format!("It is not valid XML: {error}."))
}

impl Element {
    fn new(tag: &BytesStart, offset: usize) -> Result<Element, Problem> {
        let mut attributes = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(damaged)?;
            if attribute.key.as_namespace_binding().is_none()
                && attribute.key.prefix().is_none_or(|it| it.as_ref() != "xsi")
            {
                let value = attribute
                    .normalized_value(XmlVersion::Implicit1_0)
                    .map_err(damaged)?;
                attributes.push((
                    attribute.key.local_name().as_ref().to_owned(),
                    value.into_owned(),
                ));
            }
        }
        Ok(Element {
            name: tag.local_name().as_ref().to_owned(),
            attributes,
            offset,
            ..Element::default()
        })
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, value)| value.as_str())
    }

    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// With that of the elements inside it, as of words in bold.
    pub fn whole_text(&self) -> String {
        let (mut whole, mut done) = (String::new(), 0);
        for child in &self.children {
            whole += &self.text[std::mem::replace(&mut done, child.offset)..child.offset];
            whole += &child.whole_text();
        }
        whole + &self.text[done..]
    }
}

pub fn parse(xml: &str) -> Result<Element, Problem> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut own, mut outer) = (Element::default(), Vec::new());
    loop {
        let event = reader.read_event().map_err(|error| {
            let line = xml
                .bytes()
                .take(reader.error_position() as usize)
                .filter(|byte| *byte == b'\n')
                .count()
                + 1;
            damaged(format!("{error}, on line {line}"))
        });
        match event? {
            Event::Start(_) if outer.len() >= MOST_NESTING => {
                return Err(too_large(
                    "Its elements are nested very deeply",
                    "64 levels",
                ));
            }
            Event::Start(tag) => {
                let inner = Element::new(&tag, own.text.len())?;
                outer.push(std::mem::replace(&mut own, inner));
            }
            Event::End(_) => {
                let inner = std::mem::replace(&mut own, outer.pop().unwrap_or_default());
                own.children.push(inner);
            }
            Event::Text(text) => own.text += &text.xml10_content(),
            Event::CData(text) => own.text += &text.xml10_content(),
            Event::GeneralRef(entity) => {
                let written = format!("&{};", &*entity);
                let letter = quick_xml::escape::unescape(&written);
                own.text += &letter.map_err(|_| {
                    bad_file(format!(
                        "It uses the entity {written} which Reins does not expand."
                    ))
                })?;
            }
            Event::Eof if outer.is_empty() && own.children.len() == 1 => {
                return Ok(own.children.remove(0));
            }
            Event::Eof if outer.is_empty() => return Ok(own),
            Event::Eof => return Err(damaged(format!("it ends inside <{}>", own.name))),
            _ => {}
        }
    }
}
