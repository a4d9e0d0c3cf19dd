from django.urls import path

from console.work import views

urlpatterns = [
    path("unfinished/", views.unfinished_work, name="unfinished"),
    path("plans/<id:plan_id>/", views.plan, name="plan"),
    path("plans/<id:plan_id>/steps/<int:step_id>/", views.step, name="step"),
]
