//! The API over real HTTP on loopback, on a real data folder.

mod access;
mod app;
mod archive;
mod damage;
mod edits;
mod formats;
mod history;
mod library;
mod projects;
mod purge;
mod reading;
