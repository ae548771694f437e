package match

// These serve the tests that need the sampler, which imports this package.
var CompileForTest, CheckAgreement, Damage = compile, checkAgreement, damage
