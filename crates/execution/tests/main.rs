mod books;
mod extremes;
mod interrupt;
mod language;
mod matching;
mod people;
