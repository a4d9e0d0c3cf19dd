from django.urls import path

from console.review import views

urlpatterns = [
    path("review/", views.changes, name="review"),
    path("review/accept/", views.accept_selected, name="review_accept"),
    path("review/<id:memory_id>/", views.change, name="review_change"),
    path("review/<id:memory_id>/decide/", views.decide, name="review_decide"),
]
