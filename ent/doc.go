// Package ent is the generated client for Waystone's tables, which are modelled in ent/schema.
// It is an implementation detail of the server, and may change in any release.
package ent
