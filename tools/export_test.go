package tools

// WithSessions lets a test restrict a request as a token does, with no listener.
var WithSessions = withSessions
