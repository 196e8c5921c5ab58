# A source of 200 fields, all of which an opaque function may need.
name: clickstream
parallelism: 16
operators:
  events:
    op: source
    path: data/events.parquet
    fields: {
      device_id: long, device_kind: string, device_name: string, device_count: long,
      device_score: double, device_time: timestamp, device_flag: bool, device_code: string,
      device_rank: int, device_size: string, device_version: string, device_source: string,
      device_label: string, device_total: double, device_level: string, device_state: string,
      device_group: string, device_owner: string, device_index: string, device_value: string,
      page_id: long, page_kind: string, page_name: string, page_count: long,
      page_score: double, page_time: timestamp, page_flag: bool, page_code: string,
      page_rank: int, page_size: string, page_version: string, page_source: string,
      page_label: string, page_total: double, page_level: string, page_state: string,
      page_group: string, page_owner: string, page_index: string, page_value: string,
      user_id: long, user_kind: string, user_name: string, user_count: long,
      user_score: double, user_time: timestamp, user_flag: bool, user_code: string,
      user_rank: int, user_size: string, user_version: string, user_source: string,
      user_label: string, user_total: double, user_level: string, user_state: string,
      user_group: string, user_owner: string, user_index: string, user_value: string,
      cart_id: long, cart_kind: string, cart_name: string, cart_count: long,
      cart_score: double, cart_time: timestamp, cart_flag: bool, cart_code: string,
      cart_rank: int, cart_size: string, cart_version: string, cart_source: string,
      cart_label: string, cart_total: double, cart_level: string, cart_state: string,
      cart_group: string, cart_owner: string, cart_index: string, cart_value: string,
      geo_id: long, geo_kind: string, geo_name: string, geo_count: long,
      geo_score: double, geo_time: timestamp, geo_flag: bool, geo_code: string,
      geo_rank: int, geo_size: string, geo_version: string, geo_source: string,
      geo_label: string, geo_total: double, geo_level: string, geo_state: string,
      geo_group: string, geo_owner: string, geo_index: string, geo_value: string,
      ad_id: long, ad_kind: string, ad_name: string, ad_count: long,
      ad_score: double, ad_time: timestamp, ad_flag: bool, ad_code: string,
      ad_rank: int, ad_size: string, ad_version: string, ad_source: string,
      ad_label: string, ad_total: double, ad_level: string, ad_state: string,
      ad_group: string, ad_owner: string, ad_index: string, ad_value: string,
      order_id: long, order_kind: string, order_name: string, order_count: long,
      order_score: double, order_time: timestamp, order_flag: bool, order_code: string,
      order_rank: int, order_size: string, order_version: string, order_source: string,
      order_label: string, order_total: double, order_level: string, order_state: string,
      order_group: string, order_owner: string, order_index: string, order_value: string,
      search_id: long, search_kind: string, search_name: string, search_count: long,
      search_score: double, search_time: timestamp, search_flag: bool, search_code: string,
      search_rank: int, search_size: string, search_version: string, search_source: string,
      search_label: string, search_total: double, search_level: string, search_state: string,
      search_group: string, search_owner: string, search_index: string, search_value: string,
      video_id: long, video_kind: string, video_name: string, video_count: long,
      video_score: double, video_time: timestamp, video_flag: bool, video_code: string,
      video_rank: int, video_size: string, video_version: string, video_source: string,
      video_label: string, video_total: double, video_level: string, video_state: string,
      video_group: string, video_owner: string, video_index: string, video_value: string,
      app_id: long, app_kind: string, app_name: string, app_count: long,
      app_score: double, app_time: timestamp, app_flag: bool, app_code: string,
      app_rank: int, app_size: string, app_version: string, app_source: string,
      app_label: string, app_total: double, app_level: string, app_state: string,
      app_group: string, app_owner: string, app_index: string, app_value: string
    }
    stats: {rows: 20M}
  unique_events: {op: distinct, input: events}
  cleaned: {op: map, input: unique_events, fn: scrub}
  sessions: {op: group_reduce, input: cleaned, keys: [user_id], sort_by: [page_time], fn: sessionize}
  out: {op: sink, input: sessions, path: out/sessions.parquet}
