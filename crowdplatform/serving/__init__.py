"""The processes behind `crowdplatform serve`."""
