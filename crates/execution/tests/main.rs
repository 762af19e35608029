mod interrupt;
mod language;
mod matching;
