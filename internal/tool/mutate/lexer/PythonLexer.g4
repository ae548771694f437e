lexer grammar PythonLexer;

Comment: '#' ~'\n'* -> skip;
Space:   ([ \t\r\f] | '\\' '\r'? '\n')+ -> skip;
Newline: '\n';

String
    : Prefix? '"""' (Escape | ~'\\')*? ('"""' | EOF)
    | Prefix? '\'\'\'' (Escape | ~'\\')*? ('\'\'\'' | EOF)
    | Prefix? ('"' (Escape | ~["\\\n])* '"'? | '\'' (Escape | ~['\\\n])* '\''?)
    // Since Python 3.12, a field may hold the quote that encloses it.
    | Formatted '"' (Escape | '{{' | Field | ~["{\\\n])* '"'
    | Formatted '\'' (Escape | '{{' | Field | ~['{\\\n])* '\''
    ;

Number
    : '0' [xXoObB] [0-9A-Fa-f_]+
    | (Digits ('.' Digits?)? | '.' Digits) ([eE] [+\-]? Digits)? [jJ]?
    ;
Word: Letter (Letter | [0-9])*;

Operator
    : '...' | ':=' | '->'
    | ('<<' | '>>' | '**' | '//' | [+\-*/%&|^<>=!@]) '='?
    | .
    ;

fragment Letter:    [A-Za-z_\u0080-\u{10FFFF}];
fragment Digits:    [0-9] [0-9_]*;
fragment Escape:    '\\' ('\r\n' | . | EOF);
fragment Prefix:    [rRuUbB] | [rR] [bB] | [bB] [rR] | Formatted;
fragment Formatted: [fFtT] [rR]? | [rR] [fFtT];
fragment Field:     '{' FieldPart (FieldPart | '{' ~[{}"'\n]* '}')* '}';
fragment FieldPart: ~[{}"'\n] | '"' (Escape | ~["\\\n])* '"' | '\'' (Escape | ~['\\\n])* '\'';
