// C and C++, before preprocessing.
lexer grammar CLexer;

// An unfinished comment runs to the end of the file, and an unfinished string
// to the end of its line, so that no text is scanned twice.
Comment: ('//' (Splice | ~'\n')* | '/*' .*? ('*/' | EOF)) -> skip;
Space:   ([ \t\r\f\u000B] | Splice)+ -> skip;
Newline: '\n';

// A header's name is neither a string nor a run of operators.
Directive: '#' [ \t]* [a-z_]+ ([ \t]* '<' ~[>\n]* '>'?)?;

// The closing delimiter repeats this one, which no regular rule can say.
RawStringStart: Encoding? 'R"' ~[ ()\\\t\n"]* '(';
String: Encoding? ('"' (Escape | ~["\\\n])* '"'? | '\'' (Escape | ~['\\\n])* '\''?);

Number: '.'? [0-9] ([eEpP] [+\-] | '\''? [0-9A-Za-z_] | '.')*;
Word:   Letter (Letter | [0-9])*;

Operator
    : '<=>' | '->*' | '...' | '::' | '->' | '.*' | '++' | '--' | '&&' | '||' | '##'
    | ('<<' | '>>' | [+\-*/%&|^<>=!]) '='?
    | .
    ;

fragment Letter:   [A-Za-z_$\u0080-\u{10FFFF}];
fragment Encoding: 'u8' | [uUL];
fragment Escape:   Splice | '\\' .;
fragment Splice:   '\\' '\r'? '\n';
