mod files;
mod language;
