package console_test

import (
	"testing"

	"github.com/waystone-games/waystone/internal/apptest"
)

func TestMain(m *testing.M) { apptest.Main(m) }
