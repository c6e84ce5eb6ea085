package schema

// The values of the listed tag.
const (
	unlisted = "no"
	brief    = "brief"
)

// Listed returns the schema as tools/list shows it, where every byte costs the model's attention. It leaves out what
// the listed tags say.
func (s *Schema) Listed() *Schema {
	shown := *s
	switch {
	case s.Items != nil && s.listed == brief:
		shown.Items = &Schema{Type: "object", Properties: map[string]*Schema{}, Open: true}
		shown.MinItems, shown.MaxItems = nil, nil
	case s.Items != nil:
		shown.Items = s.Items.Listed()
	case s.Properties != nil:
		shown.Properties = map[string]*Schema{}
		for name, property := range s.Properties {
			if property.listed != unlisted {
				shown.Properties[name] = property.Listed()
			}
		}
	}
	return &shown
}
