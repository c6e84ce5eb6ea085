package tools

const playwrightInstructions = instructions

func playwrightTools() []*tool { return nil }
