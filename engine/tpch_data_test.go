package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/dagc/dagc/internal/generate/differential"
)

// shop draws tiny tables with TPC-H's columns. Its values crowd around those that the programs ask for, so that no
// answer is empty. Money comes in quarters, which add up exactly.
type shop struct {
	*rand.Rand
	tables differential.Files
}

const shopParts, shopSuppliers, shopCustomers, shopOrders = 120, 24, 90, 1200

func (s shop) any(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s shop) money(most int) float64 { return float64(s.IntN(4*most)) / 4 }

func (s shop) add(table string, values ...any) {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = fmt.Sprint(value)
	}
	s.tables[table+".csv"] += strings.Join(cells, ",") + "\n"
}

func day(number int) string {
	return time.Date(1993, 1, 1+number, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

func drawShop() differential.Files {
	s := shop{rand.New(rand.NewPCG(22, 1)), differential.Files{}}
	s.add("region", "r_regionkey,r_name\n0,EUROPE\n1,ASIA\n2,AMERICA")
	s.add("nation", "n_nationkey,n_name,n_regionkey\n0,FRANCE,0\n1,GERMANY,0\n2,SAUDI ARABIA,1\n3,JAPAN,1\n4,BRAZIL,2\n5,CANADA,2")
	s.add("supplier", "s_suppkey,s_name,s_address,s_nationkey,s_phone,s_acctbal,s_comment")
	for key := range shopSuppliers {
		s.add("supplier", key, fmt.Sprint("supplier ", key), fmt.Sprint(s.IntN(99), " Mill Lane"), key%6, fmt.Sprint("20-", key),
			s.money(9000), s.any("fine", "prompt", "cheap", "one Customer has Complaints"))
	}
	s.add("customer", "c_custkey,c_name,c_address,c_nationkey,c_phone,c_acctbal,c_mktsegment,c_comment")
	for key := range shopCustomers {
		s.add("customer", key, fmt.Sprint("customer ", key), fmt.Sprint(s.IntN(99), " High Street"), key%6,
			fmt.Sprint(s.any("13", "31", "17", "44"), "-", key), s.money(9000)-900, s.any("BUILDING", "MACHINERY"), s.any("new", "loyal"))
	}
	s.parts()
	s.orders()
	return s.tables
}

func supplierOf(part, which int) int { return (part + 7*which) % shopSuppliers }

func (s shop) parts() {
	s.add("part", "p_partkey,p_name,p_mfgr,p_brand,p_type,p_size,p_container")
	s.add("partsupp", "ps_partkey,ps_suppkey,ps_availqty,ps_supplycost")
	for key := range shopParts {
		s.add("part", key, s.any("forest green", "forest brown", "sea green", "red"), s.any("north", "south"),
			s.any("Brand#12", "Brand#23", "Brand#34", "Brand#45"),
			s.any("ECONOMY ANODIZED STEEL", "PROMO PLATED BRASS", "MEDIUM POLISHED TIN", "SMALL BRUSHED BRASS"),
			s.any("3", "9", "15", "40"), s.any("SM BOX", "MED BOX", "LG BOX"))
		for which := range 3 {
			s.add("partsupp", key, supplierOf(key, which), s.IntN(100), s.money(500))
		}
	}
}

func (s shop) orders() {
	s.add("orders", "o_orderkey,o_custkey,o_orderstatus,o_totalprice,o_orderdate,o_orderpriority,o_shippriority,o_comment")
	s.add("lineitem", "l_orderkey,l_partkey,l_suppkey,l_quantity,l_extendedprice,l_discount,l_tax,l_returnflag,l_linestatus,"+
		"l_shipdate,l_commitdate,l_receiptdate,l_shipinstruct,l_shipmode")
	for key := range shopOrders {
		placed, lines := s.IntN(4*365), 1+s.IntN(5)
		if key%200 == 0 {
			lines = 14
		}
		s.add("orders", key, s.IntN(shopCustomers*2/3), s.any("F", "O"), s.money(90_000), day(placed),
			s.any("1-URGENT", "2-HIGH", "5-LOW"), 0, s.any("none", "call first", "special packing requests"))
		for range lines {
			part, shipped := s.IntN(shopParts), placed+1+s.IntN(120)
			s.add("lineitem", key, part, supplierOf(part, s.IntN(3)), 1+s.IntN(50), s.money(9000), s.any("0", "0.05", "0.06", "0.1"),
				s.any("0", "0.08"), s.any("R", "A", "N"), s.any("F", "O"), day(shipped), day(placed+30+s.IntN(60)),
				day(shipped+1+s.IntN(30)), s.any("DELIVER IN PERSON", "NONE"), s.any("AIR", "MAIL", "SHIP", "RAIL"))
		}
	}
}
