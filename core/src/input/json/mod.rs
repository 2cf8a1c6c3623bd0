//! A strict pull reader for JSON that borrows what it returns and never recurses.
//!
//! It differs from `serde_json` in two ways that matter here: lone surrogates are accepted, and a
//! caller who knows which bytes come next can step over them with one comparison.

mod string;
mod vector;

use std::borrow::Cow;

/// What should have stood at [`Reader::offset`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Expected {
    Value,
    Key,
    Colon,
    ObjectEnd,
    ArrayEnd,
    Digit,
    StringEnd,
    Escape,
    End,
}

impl Expected {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Value => "a value",
            Self::Key => "a key in double quotes",
            Self::Colon => "`:`",
            Self::ObjectEnd => "`,` or `}`",
            Self::ArrayEnd => "`,` or `]`",
            Self::Digit => "a digit",
            Self::StringEnd => "a closing quote",
            Self::Escape => "a valid escape",
            Self::End => "the end of the input",
        }
    }
}

pub(super) type Step<T = ()> = Result<T, Expected>;

/// A value without parts.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Scalar<'a> {
    /// `null`, or an array or object where neither means anything.
    #[default]
    Absent,
    Bool(bool),
    Number(&'a str),
    Text(Cow<'a, str>),
}

impl Scalar<'_> {
    /// The value as a string, whatever its type.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Absent => "",
            Self::Bool(true) => "true",
            Self::Bool(false) => "false",
            Self::Number(digits) => digits,
            Self::Text(text) => text,
        }
    }
}

#[derive(Clone)]
pub(super) struct Reader<'a> {
    text: &'a str,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text.as_bytes() }
    }

    #[inline(always)]
    pub fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    /// Runs `read` on a copy, and goes on where that ends. A reader whose address no function
    /// gets can stay in registers, so hot loops call what is not inlined through this.
    #[inline(always)]
    pub fn aside<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let mut copy = self.clone();
        let found = read(&mut copy);
        self.rest = copy.rest;
        found
    }

    /// [`Reader::eat`], for a chain of steps in an [`Reader::attempt`].
    #[inline(always)]
    pub fn require<const N: usize>(&mut self, bytes: &[u8; N]) -> Option<()> {
        self.eat(bytes).then_some(())
    }

    /// Steps over exactly these bytes if they come next. They must be ASCII.
    #[inline(always)]
    pub fn eat<const N: usize>(&mut self, bytes: &[u8; N]) -> bool {
        match self.rest.split_first_chunk() {
            Some((head, tail)) if vector::equal(head, bytes) => {
                self.rest = tail;
                true
            }
            _ => false,
        }
    }

    /// The first byte of the next token.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        while let [first, tail @ ..] = self.rest {
            if *first > b' ' || !matches!(first, b' ' | b'\n' | b'\r' | b'\t') {
                return Some(*first);
            }
            self.rest = tail;
        }
        None
    }

    /// Steps over this punctuation if it is the next token.
    #[inline(always)]
    pub fn token(&mut self, byte: u8) -> bool {
        self.eat(&[byte]) || self.peek() == Some(byte) && self.eat(&[byte])
    }

    pub fn end(&mut self) -> Step {
        if self.peek().is_none() { Ok(()) } else { Err(Expected::End) }
    }

    /// Calls `member` at each value of an object, with its key. Skips any other value.
    #[inline(always)]
    pub fn object<E: From<Expected>>(
        &mut self,
        mut member: impl FnMut(&mut Self, &str) -> Result<(), E>,
    ) -> Result<(), E> {
        if !self.token(b'{') {
            return Ok(self.skip()?);
        }
        let mut more = !self.token(b'}');
        while more {
            let key = self.key()?;
            member(self, &key)?;
            more = self.more_members()?;
        }
        Ok(())
    }

    /// Like [`Reader::object`], for an object whose first members have been read.
    #[inline(always)]
    pub fn rest_of_object(&mut self, mut member: impl FnMut(&mut Self, &str) -> Step) -> Step {
        while self.more_members()? {
            self.aside(|reader| reader.key().and_then(|key| member(reader, &key)))?;
        }
        Ok(())
    }

    /// Calls `element` at each element of an array. Skips any other value.
    #[inline(always)]
    pub fn array<E: From<Expected>>(
        &mut self,
        mut element: impl FnMut(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        if !self.token(b'[') {
            return Ok(self.skip()?);
        }
        let mut more = !self.token(b']');
        while more {
            element(self)?;
            more = self.more(b']', Expected::ArrayEnd)?;
        }
        Ok(())
    }

    /// Like [`Reader::array`], for an array whose first elements have been read.
    #[inline(always)]
    pub fn rest_of_array(&mut self, mut element: impl FnMut(&mut Self) -> Step) -> Step {
        while self.more(b']', Expected::ArrayEnd)? {
            element(self)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn more_members(&mut self) -> Step<bool> {
        self.more(b'}', Expected::ObjectEnd)
    }

    #[inline(always)]
    fn more(&mut self, closer: u8, expected: Expected) -> Step<bool> {
        if self.eat(&[closer]) {
            Ok(false)
        } else if self.token(b',') {
            Ok(true)
        } else if self.eat(&[closer]) {
            Ok(false)
        } else {
            Err(expected)
        }
    }

    #[inline(always)]
    fn key(&mut self) -> Step<Cow<'a, str>> {
        if !self.token(b'"') {
            return Err(Expected::Key);
        }
        let key = self.rest_of_string()?;
        if self.token(b':') { Ok(key) } else { Err(Expected::Colon) }
    }

    /// Reads any value. Arrays and objects are skipped.
    #[inline(always)]
    pub fn scalar(&mut self) -> Step<Scalar<'a>> {
        if self.eat(b"\"") {
            self.rest_of_string().map(Scalar::Text)
        } else {
            self.aside(Self::other_scalar)
        }
    }

    fn other_scalar(&mut self) -> Step<Scalar<'a>> {
        match self.peek() {
            Some(b'"') => self.scalar(),
            Some(b'-' | b'0'..=b'9') => self.number().map(Scalar::Number),
            Some(b'{' | b'[') => self.skip().map(|()| Scalar::Absent),
            _ if self.eat(b"true") => Ok(Scalar::Bool(true)),
            _ if self.eat(b"false") => Ok(Scalar::Bool(false)),
            _ if self.eat(b"null") => Ok(Scalar::Absent),
            _ => Err(Expected::Value),
        }
    }

    /// Reads a short whole number that `closer` follows. It may decline any, and then stays put.
    #[inline(always)]
    pub fn natural_before(&mut self, closer: u8) -> Option<i64> {
        let (length, value) = vector::digits(self.rest)?;
        let (digits, rest) = self.rest.split_at(length);
        let is_usual = matches!(digits, [b'1'..=b'9', ..] | [_]) && rest.first() == Some(&closer);
        is_usual.then(|| self.rest = rest)?;
        Some(value as i64)
    }

    /// Runs `read`, and goes back to where it started if that gives nothing.
    #[inline(always)]
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.rest;
        let found = read(self);
        if found.is_none() {
            self.rest = start;
        }
        found
    }

    fn number(&mut self) -> Step<&'a str> {
        let start = self.offset();
        self.eat(b"-");
        if !self.eat(b"0") {
            self.digits()?;
        }
        if self.eat(b".") {
            self.digits()?;
        }
        if self.eat(b"e") || self.eat(b"E") {
            let _signed = self.eat(b"+") || self.eat(b"-");
            self.digits()?;
        }
        Ok(&self.text[start..self.offset()])
    }

    fn digits(&mut self) -> Step {
        let count = self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.rest = &self.rest[count..];
        if count == 0 { Err(Expected::Digit) } else { Ok(()) }
    }

    /// Checks one value of any depth, and keeps nothing of it.
    #[inline(always)]
    pub fn skip(&mut self) -> Step {
        self.aside(Self::skip_value)
    }

    fn skip_value(&mut self) -> Step {
        let mut open = Nesting::default();
        loop {
            if self.token(b'"') {
                self.skip_rest_of_string()?;
            } else if self.eat(b"{") {
                if !self.token(b'}') {
                    open.push(true);
                    self.key()?;
                    continue;
                }
            } else if self.eat(b"[") {
                if !self.token(b']') {
                    open.push(false);
                    continue;
                }
            } else {
                self.other_scalar()?;
            }
            loop {
                match open.in_object() {
                    None => return Ok(()),
                    Some(true) if self.more_members()? => {
                        self.key()?;
                        break;
                    }
                    Some(false) if self.more(b']', Expected::ArrayEnd)? => break,
                    Some(_) => open.pop(),
                }
            }
        }
    }
}

/// One bit for each open bracket, set for an object. Only the 65th level allocates.
#[derive(Default)]
struct Nesting {
    depth: usize,
    innermost: u64,
    outer: Vec<u64>,
}

impl Nesting {
    #[inline]
    fn push(&mut self, is_object: bool) {
        if self.depth > 0 && self.depth.is_multiple_of(64) {
            self.outer.push(self.innermost);
        }
        self.innermost = self.innermost << 1 | u64::from(is_object);
        self.depth += 1;
    }

    #[inline]
    fn pop(&mut self) {
        self.depth -= 1;
        self.innermost >>= 1;
        if self.depth.is_multiple_of(64) {
            self.innermost = self.outer.pop().unwrap_or_default();
        }
    }

    #[inline]
    fn in_object(&self) -> Option<bool> {
        (self.depth > 0).then_some(self.innermost & 1 == 1)
    }
}
