package server

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// AdminKeyFile is the file in the data directory that holds the admin key.
const AdminKeyFile = "admin.key"

// ReadAdminKey returns the key stored in a data directory. If there is none, the error is fs.ErrNotExist.
func ReadAdminKey(dataDir string) (string, error) {
	path := filepath.Join(dataDir, AdminKeyFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("cannot read the admin key: %w", err)
	}
	key := strings.TrimSpace(string(text))
	if key == "" {
		return "", fmt.Errorf("%s is empty: write a key in it, or delete it to have the server make a new one", path)
	}
	return key, nil
}

// usableKey drops the line end that a secret made from a file tends to have, which no header can carry.
func usableKey(given string) (string, error) {
	key := strings.TrimSpace(given)
	if key == "" && given != "" || strings.ContainsFunc(key, unicode.IsControl) {
		return "", errors.New("the admin key is blank or holds a control character: give one line of text")
	}
	return key, nil
}

func ensureAdminKey(dataDir string) (string, error) {
	key, err := ReadAdminKey(dataDir)
	if !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	key = rand.Text()
	if err := writeSecret(dataDir, AdminKeyFile, key+"\n"); err != nil {
		return "", fmt.Errorf("cannot store the admin key: %w", err)
	}
	return key, nil
}

// writeSecret makes a file that only its owner can read, whole or not at all, and durable.
func writeSecret(dir, name, text string) error {
	file, err := os.CreateTemp(dir, name+".*")
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), filepath.Join(dir, name))
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	directory, err := vfs.Default.OpenDir(dir)
	if err != nil {
		return err
	}
	return errors.Join(directory.Sync(), directory.Close())
}
