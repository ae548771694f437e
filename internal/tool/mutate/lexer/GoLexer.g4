lexer grammar GoLexer;

Comment: ('//' ~'\n'* | '/*' .*? ('*/' | EOF)) -> skip;
Space:   [ \t\r]+ -> skip;
Newline: '\n';

String
    : '`' ~'`'* '`'?
    | '"' (Escape | ~["\\\n])* '"'?
    | '\'' (Escape | ~['\\\n])* '\''?
    ;

Number
    : '0' [xX] ([pP] [+\-] | [0-9A-Za-z_.])*
    | '.'? [0-9] ([eE] [+\-] | [0-9A-WYZa-wyz_.])*
    ;
Word: Letter (Letter | [0-9])*;

Operator
    : '...' | ':=' | '<-' | '++' | '--' | '&&' | '||'
    | ('<<' | '>>' | '&^' | [+\-*/%&|^<>=!]) '='?
    | .
    ;

fragment Letter: [A-Za-z_\u0080-\u{10FFFF}];
fragment Escape: '\\' .;
