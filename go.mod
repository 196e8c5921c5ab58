module github.com/dagc/dagc

go 1.26
