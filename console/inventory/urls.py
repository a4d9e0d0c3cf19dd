from django.urls import path

from console.inventory import views

urlpatterns = [
    path("inventory/", views.report, name="inventory"),
    path("inventory/kinds/<id:kind>/", views.row, name="inventory_row"),
    path("inventory/export/", views.download, name="inventory_export"),
    path("inventory/prune/", views.prune, name="inventory_prune"),
]
