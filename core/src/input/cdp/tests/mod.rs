mod differential;
mod fields;
mod links;
mod spellings;
