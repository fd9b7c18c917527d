from django.urls import path

from workbench.account import pay, privacy, tokens

urlpatterns = [
    path("statement/", pay.statement, name="statement"),
    path("statement.csv", pay.statement_file, name="statement_file"),
    path("payout-details/", pay.payout_details, name="payout_details"),
    path("tokens/", tokens.api_tokens, name="api_tokens"),
    path("data/", privacy.my_data, name="my_data"),
    path("data.json", privacy.download, name="download_data"),
]
