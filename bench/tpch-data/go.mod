module github.com/dagc/dagc/bench/tpch-data

go 1.22

require github.com/pingcap/go-tpc v1.0.7
